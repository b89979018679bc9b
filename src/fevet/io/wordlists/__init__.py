"""LingPy and EDICTOR wordlists: a word a row, with COGID or COGIDS."""
