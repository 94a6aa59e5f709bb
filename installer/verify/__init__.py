"""Runs real hosts against a scripted provider on this machine, for `pii verify` and the tests."""
