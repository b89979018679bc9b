"""CLDF Wordlists."""
