task: detectors
stages: ../../../local/events/accent_stages.sh
corpus:
  prepare: prepare_accents.py
  folders: [emodb, librispeech_more]
  source: http://emodb.bilderbar.info (local/prepare_accents.py describes the labels to add to LibriSpeech)
  licence: CC0
  credit: Burkhardt et al. 2005 (emodb)
  note: LibriSpeech's labels are automatic. In the interviews, punctuation stands for phrase ends.
tune_on: [interviews/ref, interviews/asr, interviews/whisper, read_speech/ref]  # running speech, where focus is rare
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
  accent: &words
    table: Accents on LibriSpeech's words, by automatic labels
    train_on: [read_speech/ref, ref]
    test_on: [read_speech/ref]
    hold_out: test  # designs are chosen with `dev`
    rules: true
    jitter: true
    duration: true
    prominence: true
    function_words: true
    frames: 100
    size: 48
    dropout: 0.3
    epochs: 8
    use_as: accent
  accent_on_emodb: {<<: *words, table: *syllables, test_on: [ref], hold_out: speaker, rules: false, use_as: null}
  phrase: &phrase
    <<: *words
    table: Phrase ends on LibriSpeech's words, by automatic labels
    target: phrase
    train_on: [read_speech/ref, interviews/ref]
    epochs: 6
    use_as: phrase
  phrase_in_interviews:
    <<: *phrase
    table: Phrase ends in the interviews, by punctuation
    test_on: [interviews/ref]
    use_as: null
  focus:  # `focus+made_emphasis` of the recipe focus, which tests it per syllable
    target: focus
    unit: pseudo-syllable
    train_on: [focus/ref]
    test_on: []
    repeat: {sp2: 2, steel_sky: 0.5}
    emphasise: {sp2: 2}
    network: bilstm
    duration: true
    prominence: true
    size: 12
    dropout: 0.3
    epochs: 6
    schedule: true
    use_as: focus
