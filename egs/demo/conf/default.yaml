corpus:
  prepare: prepare_demo.py
  folders: [demo]
  dir: ../corpus
  licence: Apache-2.0
  credit: text written for this project, spoken by the Piper voices ljspeech and john
  note: The speech is synthetic and the corpus is tiny. This table only shows the pipeline at work.
split:
  dev: [talk09, talk10]
  test: [talk11, talk12]
recognisers: {asr: pocketsphinx}
train_on: [ref, asr]
models:
  # A toy trained from scratch, so that the demo downloads no encoder.
  neural: {encoder: null, layers: 1, window: 32, margin: 4, batch_pieces: 256, epochs: 12, learning_rate: 0.001}
