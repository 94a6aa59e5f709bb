"""Finds values outside any conversation: in files, commits and stored transcripts."""
