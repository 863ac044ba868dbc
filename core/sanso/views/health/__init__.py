"""Findings and probes."""
