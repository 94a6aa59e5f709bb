"""Reads commands, code and addresses. Nothing here decides or restores."""
