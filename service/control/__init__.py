"""The control socket, for hooks, shims and the command line."""
