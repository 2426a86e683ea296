"""German compounds: splitting, choosing what stays whole, and recomposing (Berton and others 1996)."""

from prosody.languages import language

GERMAN = language("de")
