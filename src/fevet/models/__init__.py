"""A model: how it is trained, how it predicts, and its file."""
