"""Sound laws: their notation, their discovery, and what they explain."""
