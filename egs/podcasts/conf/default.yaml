corpus:
  prepare: prepare_podcasts.py
  folders: [podcasts]
  source: https://github.com/thechangelog/transcripts (local/prepare_podcasts.py describes the plain text to make)
  licence: CC BY-SA 4.0
  credit: Changelog Media
  note: The text is lightly cleaned, and places where a sentence trails off have no label.
split:
  dev: [spotlight_*]
  test: [brainscience_*]
