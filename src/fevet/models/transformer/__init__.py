"""The Feature Vector Transformer: its vocabulary, batches, training and decoding."""
