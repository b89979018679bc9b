"""Taking answers and matches into a dataset."""
