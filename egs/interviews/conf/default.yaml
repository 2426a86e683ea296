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
recognisers: {asr: wav2vec2, sphinx: pocketsphinx, whisper: whisper}
train_on: [ref, asr]
test_on: [ref, asr, sphinx]
models:
  hmm_meetings: {kind: ngram, train_on: [ami/ref, icsi/ref], min_count: 2}
  hmm_text: {kind: interpolation, members: [hmm_words, hmm_meetings]}
  hmm: {text: hmm_text}
  maxent: {posteriors: [trees, hmm_meetings]}
  boosting: {posteriors: [hmm_meetings]}
  neural: null  # too little text to fine-tune on
  combined: null
final: interpolated
compare: [[trees, trees_pause], [interpolated, hmm], [interpolated, maxent], [interpolated, boosting]]
