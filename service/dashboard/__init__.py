"""The local pages where users see what their agents saw, and correct it."""
