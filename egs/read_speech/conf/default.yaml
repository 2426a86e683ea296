corpus:
  prepare: prepare_read_speech.py
  folders: [librispeech_more]
  source: https://www.openslr.org/12 (local/prepare_read_speech.py describes the punct.tsv to add)
  licence: CC BY 4.0
  credit: Panayotov et al. 2015, LibriSpeech
  note: The labels are the books' punctuation, matched to the words automatically and not checked.
  decoded: [dev-*-00, test-*-00]  # the first passage of each chapter
split:
  dev: [dev-*]
  test: [test-*]
recognisers: {whisper: whisper}
test_on: [ref]
