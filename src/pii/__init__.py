"""Keeps personal data and secrets away from the models behind coding agents."""

__version__ = "0.1.0"
