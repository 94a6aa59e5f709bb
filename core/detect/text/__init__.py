"""Undoes what hides a value from a pattern, and keeps the way back to the text as it stood."""
