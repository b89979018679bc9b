"""Sound correspondences, counted from the training data."""
