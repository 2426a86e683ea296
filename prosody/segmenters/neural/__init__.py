"""The neural segmenter: a small text encoder that also gets each word's timing and prosody."""
