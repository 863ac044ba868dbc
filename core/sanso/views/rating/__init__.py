"""The forms in which people rate works."""
