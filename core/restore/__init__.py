"""Puts values back: into text, streams, files and commands."""
