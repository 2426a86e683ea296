"""Training the neural segmenter, with torch."""
