"""Builds core/media/data/scripts.npz, which tells the scripts that OCR reads from those it cannot."""
