"""Accents and phrase boundaries, focus, and question intonation."""
