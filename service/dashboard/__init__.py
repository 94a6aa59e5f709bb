"""The local page where users see what was masked, and correct it."""
