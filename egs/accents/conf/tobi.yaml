# For a corpus of ToBI-labelled TextGrids:
#   ./run.sh --corpus tobi --config egs/accents/conf/tobi.yaml --corpus-dir DIR
task: detectors
corpus:
  prepare: prepare_tobi.py
  folders: [tobi]
  source: the corpus' owner; pass --corpus-dir
detectors:
  accent_duration_only: {table: Pitch accents, network: none, duration: true}
  accent: {table: Pitch accents, duration: true, prominence: true, embeddings: true, use_as: accent}
  accent_types: {table: Pitch accent types, target: accent_type, duration: true, prominence: true}
  phrase_duration_only: {table: Phrase boundaries, target: phrase, network: none, duration: true}
  phrase: {table: Phrase boundaries, target: phrase, duration: true, prominence: true, embeddings: true, use_as: phrase}
