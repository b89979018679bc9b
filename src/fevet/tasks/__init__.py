"""The linguist's jobs, each from a dataset to a result."""
