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
