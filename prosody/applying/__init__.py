"""Applying a model to transcripts and to streams."""
