corpus:
  prepare: prepare_librispeech.py
  folders: [librispeech]
  source: https://www.openslr.org/12 (local/prepare_librispeech.py describes the punct.tsv to add)
  licence: CC BY 4.0
  credit: Panayotov et al. 2015, LibriSpeech
  note: The labels are the books' punctuation, matched to the words automatically and not checked.
split:
  dev: ["*5"]
  folds: 3
  group: '\d+'  # the reader
recognisers: {asr: wav2vec2, sphinx: pocketsphinx}
train_on: [ref, asr]
models:
  trees: {select: true}  # two readers and a hundred boundaries cannot support four hundred features
  hmm_meetings: {kind: ngram, train_on: [ami/ref, icsi/ref], min_count: 2}
  hmm_text: {kind: interpolation, members: [hmm_words, hmm_meetings]}
  hmm: {text: hmm_text}
  maxent: {posteriors: [trees, hmm_meetings]}
  boosting: {posteriors: [hmm_meetings]}
  neural: null  # too little text to fine-tune on
  combined: null
final: interpolated
compare: [[trees, trees_pause], [interpolated, hmm], [interpolated, maxent], [interpolated, boosting]]
