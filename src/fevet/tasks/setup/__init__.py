"""What every task starts with: opening the data, checking the question, and fitting a model."""
