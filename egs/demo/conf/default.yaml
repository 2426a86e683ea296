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
