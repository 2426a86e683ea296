corpus:
  prepare: prepare_earnings.py
  folders: [earnings21, earnings22]
  extras: [earnings_extra]  # if the vendors' output and the clean transcripts lie apart
  source: https://github.com/revdotcom/speech-datasets
  licence: CC BY-SA 4.0
  credit: Del Rio et al. 2021 and 2022, Earnings-21 and Earnings-22
split:
  dev: [4360366, 4366429, 4384744, 4392809]
  test: [4344866, 4361631, 4367318, 4384683, 4387383, 4397829]
train_on: [ref, asr]
tune_on: [asr]
test_on: [ref, asr, asr_librispeech]
models:
  neural: {epochs: 1}
  boosting: {rounds: 1000}
  # Reference words against recognised words as training data, on the same calls.
  lm_on_ref: {kind: ngram, train_on: [ref], recordings_of: asr}
  lm_on_asr: {kind: ngram, train_on: [asr]}
  trees_on_ref: {kind: trees, train_on: [ref], recordings_of: asr, bags: 5}
  trees_on_asr: {kind: trees, train_on: [asr], bags: 5}
  hmm_on_ref: {kind: hmm, text: lm_on_ref, prosody: trees_on_ref}
  hmm_on_asr: {kind: hmm, text: lm_on_asr, prosody: trees_on_asr}
  maxent_on_ref: {kind: maxent, posteriors: [trees_on_ref], train_on: [ref], recordings_of: asr}
  maxent_on_asr: {kind: maxent, posteriors: [trees_on_asr], train_on: [asr]}
criterion: f
compare: [[hmm_on_asr, hmm_on_ref], [maxent_on_asr, maxent_on_ref]]
