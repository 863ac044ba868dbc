"""Writing new works from a prompt version, the way a source run was written."""
