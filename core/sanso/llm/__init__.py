"""Getting requests answered by a model, within a budget. Nothing here knows of rubrics."""
