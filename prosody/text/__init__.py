"""Writing text for people: marks, case and the length of sentences."""
