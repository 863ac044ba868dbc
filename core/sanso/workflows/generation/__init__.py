"""Writing new works from an edited prompt."""
