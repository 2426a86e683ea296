# Every setting of the pipeline. docs/recipes.md explains them. A model set to null is left out.
corpus:
  prepare: null     # a script in local/, or null for a corpus given by the next three settings
  reference: null   # punctuated words: a Kaldi data dir, Lhotse manifest or any transcript
  hypotheses: {}    # condition name: recogniser output
  audio: null       # a folder or wav.scp
  allow_pipes: false
  dir: null         # the corpus, if it is not under $CORPORA
  folders: []       # names of the corpus' folders or archives under $CORPORA
  source: null      # where the public can get it
  licence: null
  credit: null
  note: null        # printed with the results
split:
  dev: []           # recordings, or patterns such as ES2011*; with neither list, a tenth each
  test: []
  folds: 0          # above 0: cross-validate, with this many test groups
  group: "(.*)"     # recordings whose ids give the same match are held out together
language: en
recognisers: {}     # condition name: pocketsphinx or wav2vec2
aligner: pocketsphinx
train_on: [ref]     # conditions; another recipe's are named as in ami/ref
tune_on: null       # by default, those of train_on
test_on: null       # by default, all of this recipe's conditions
lattices:
  model: interpolated
seed: 0
models:
  pause: {kind: pause}
  hmm_words: {kind: ngram}
  trees_pause: {kind: trees, features: [pause]}
  trees: {kind: trees}
  hmm: {kind: hmm, text: hmm_words, prosody: trees}
  maxent: {kind: maxent, posteriors: [trees]}
  boosting: {kind: boosting}
  voting: {kind: voting, members: [hmm, maxent, boosting]}
  interpolated: {kind: interpolation, members: [hmm, maxent, boosting]}
