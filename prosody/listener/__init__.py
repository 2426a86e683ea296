"""Asking Whisper which mark it hears after each of our words."""
