"""Cutting shown words into cues and lines, and timing them."""
