"""Paths, files, encodings, child processes and git. Only this folder knows the operating system."""
