"""Pure functions of verdict frames. The unit is always the work."""
