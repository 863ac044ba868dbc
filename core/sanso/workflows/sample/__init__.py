"""The sample that the embedded store opens with."""
