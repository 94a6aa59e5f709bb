"""Keeps personal data and secrets away from the models behind coding agents."""

__version__ = "0.2.0"
