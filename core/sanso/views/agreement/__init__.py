"""A judge against people."""
