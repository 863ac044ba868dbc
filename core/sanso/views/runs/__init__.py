"""The Runs page: works, their inputs and their feedback."""
