"""An evaluation's three layers."""
