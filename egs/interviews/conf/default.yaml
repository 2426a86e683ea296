corpus:
  prepare: prepare_interviews.py
  folders: [interviews]
  source: https://doi.org/10.6084/m9.figshare.c.5545842.v1
  licence: CC BY 4.0
  credit: Fareez et al. 2022, simulated patient-physician interviews
split:
  dev: [GAS0001]
  test: [CAR0002, CAR0004, GAS0002]
  folds: 5
recognisers: {asr: wav2vec2, sphinx: pocketsphinx}
train_on: [ref, asr]
