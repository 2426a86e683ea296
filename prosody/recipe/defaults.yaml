# Every setting of the pipeline. docs/recipes.md explains them. A model set to null is left out.
corpus:
  prepare: null     # a script in local/, or null for a corpus given by the next three settings
  reference: null   # punctuated words: a Kaldi data dir, Lhotse manifest or any transcript
  hypotheses: {}    # condition name: recogniser output; also beside a script's own
  audio: null       # a folder or wav.scp
  decoded: ["*"]    # the recordings that the recognisers hear
  allow_pipes: false
  boundaries: null  # the symbols of MDE markup that end a unit
  dir: null         # the corpus, if it is not under $CORPORA
  also_in: []       # other folders to look in
  folders: []       # names of the corpus' folders or archives under $CORPORA
  extras: []        # further ones, which are used if they are there
  source: null      # where the public can get it
  licence: null
  credit: null
  note: null        # printed with the results
split:
  dev: []           # recordings, or patterns such as ES2011*; with neither list, a tenth each
  test: []
  folds: 0          # above 0: cross-validate, with this many test groups
  group: "(.*)"     # recordings whose ids give the same match are held out together
stages: null        # a shell file that replaces stages with your own
task: sentences     # or detectors (accents, phrases, focus) or questions
detectors: {}
language: en
recognisers: {}     # condition name: pocketsphinx, wav2vec2, whisper, k2 (after a wav2vec2), or kaldi (see compounds)
k2_text: []         # conditions whose words make k2's language model and lexicon
aligner: pocketsphinx  # or letters: a Kaldi GMM trained from a flat start, for any language
gmm:
  digraphs: []      # letter groups that are one sound
  triphones: 0      # above 0: go on from single letters to this many context-dependent states
  noise_floor: 0.08  # added noise, as a share of a clip's level; it drowns echoes, and harms dry speech
compounds:
  gold: null        # a file in data/prepared with known splits; the recogniser `kaldi` needs it
  systems: {}       # name: {rule, limit}; the rule `none` keeps all words whole
  main: null        # the system whose output is segmented
train_on: [ref]     # conditions; another recipe's are named as in ami/ref
tune_on: null       # by default, those of train_on
test_on: null       # by default, all of this recipe's conditions
lattices:
  model: interpolated
  input: {}         # condition name: the lattices of that recogniser's output
  words: null
  segments: null
  frame_shift: null
  acoustic_scale: null
  acoustic_model: null  # with word_boundaries, Kaldi's lattice-align-words is run first
  word_boundaries: null
seed: 0
ablations: false    # also train the models marked `ablation: true`, and run the speaker study
speaker_study: 0    # with ablations: adapt to this many speakers
compare: []         # pairs of models for sign tests, beside each model against the final one
final: null         # by default, the model with the fewest errors on development data
criterion: nist     # or f: the threshold of exp/final is then tuned for F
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
  neural: {kind: neural}
  combined: {kind: interpolation, members: [neural, hmm, maxent, boosting]}
