task: detectors
corpus:
  prepare: prepare_accents.py
  folders: [emodb]
  source: http://emodb.bilderbar.info
  licence: CC0 (emodb), CC BY-SA 4.0 (SP2), CC BY 4.0 (interviews), freeware (Beneath a Steel Sky)
  credit: Burkhardt et al. 2005 (emodb); Secujski et al. 2016 (SP2); Fareez et al. 2022; Revolution Software
  note: No corpus here has phrase labels, so phrase boundaries are learned from, and scored on, punctuation.
detectors:
  duration_only: {table: &syllables "Accents on emodb's syllables", network: none, duration: true, frames: 100, epochs: 5}
  feedforward: {table: *syllables, network: feedforward, frames: 100}
  lstm: {table: *syllables, network: lstm, frames: 100, epochs: 10, probe: true}
  cnn: &cnn {table: *syllables, frames: 100, epochs: 10, probe: true}
  cnn+duration: {<<: *cnn, duration: true, probe: false}
  cnn+embeddings: {<<: *cnn, embeddings: true, probe: false}
  cnn+prominence: &best {<<: *cnn, duration: true, prominence: true, probe: false}
  prominence: {<<: *best, network: none}
  types: {<<: *best, table: "Accent types on emodb: none, stress from 1, stress from 2", target: accent_type}
  accent:
    <<: *best
    table: Accents on emodb, on pseudo-syllables found in the audio
    unit: pseudo-syllable
    train_on: [ref, focus/ref]
    repeat: {steel_sky: 0.3}
    size: 48
    use_as: accent
  phrase_duration_only: &phrase
    table: Phrase boundaries in the interviews, by punctuation
    target: phrase
    train_on: [interviews/ref, "focus/ref:steel_sky"]
    test_on: [interviews/ref]
    folds: [3, 1]
    network: none
    duration: true
    epochs: 4
  phrase: {<<: *phrase, network: cnn, prominence: true, size: 48, epochs: 6, use_as: phrase}
