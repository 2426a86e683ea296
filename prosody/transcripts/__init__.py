"""The data model: transcripts, their words, channels and per-word labels."""
