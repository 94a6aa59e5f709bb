"""Text in, text with placeholders out."""
