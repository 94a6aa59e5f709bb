"""The loopback gateway between a host and its provider."""
