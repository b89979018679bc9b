"""Sounds and words: how they are written, their features, and how alike they are."""
