"""The data that every layer passes, whatever file it came from."""
