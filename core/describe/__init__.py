"""`pii describe`: what can be said about a value without giving it away."""
