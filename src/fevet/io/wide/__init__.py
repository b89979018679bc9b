"""Tables with a column for each language, and a cognate set or a concept in each row."""
