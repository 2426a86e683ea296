task: questions
corpus:
  prepare: prepare_questions.py
  folders: [tunes]
  source: https://github.com/prosodylab/bestiary-risingcontours
  licence: CC BY-NC 4.0 (non-commercial; for testing only)
  credit: Goodhue, Harrison, Su and Wagner 2016, whose annotators labelled the tunes
aligner: null
train_on: [focus/ref]  # its lines of Beneath a Steel Sky
