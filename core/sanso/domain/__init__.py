"""Sanso's nouns: works, rubrics, scales, judges, verdicts and ratings. Nothing here does any I/O."""
