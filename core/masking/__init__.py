"""Text in, text with placeholders out, and back."""
