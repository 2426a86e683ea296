corpus:
  prepare: prepare_earnings.py
  folders: [earnings21, earnings22]
  source: https://github.com/revdotcom/speech-datasets
  licence: CC BY-SA 4.0
  credit: Del Rio et al. 2021 and 2022, Earnings-21 and Earnings-22
split:
  dev: [4360366, 4366429, 4384744, 4392809]
  test: [4344866, 4361631, 4367318, 4384683, 4387383, 4397829]
train_on: [ref, asr]
