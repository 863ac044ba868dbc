"""The use cases. Pages, the CLI and the Python API all call these."""
