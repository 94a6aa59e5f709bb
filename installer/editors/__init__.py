"""Editors that change only the characters that they must."""
