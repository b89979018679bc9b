"""Finding a predicted word among the words that a language is known to have."""
