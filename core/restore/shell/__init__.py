"""Quotes a value for each program that reads it in a shell call."""
