"""One conversation: its state, its consents and its commands."""
