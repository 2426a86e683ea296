"""The models that put a probability on each word boundary."""
