corpus:
  prepare: prepare_czech_text.py
  folders: [czech_text]
  source: https://universaldependencies.org (Czech CAC, FicTree and PUD)
  licence: CC BY-SA 4.0, and CC BY-NC-SA 4.0 (non-commercial) for FicTree
  credit: the authors of the Universal Dependencies treebanks Czech CAC, FicTree and PUD
language: cs
models:
  classes: {kind: classes, count: 30}
  pos: {kind: tags, files: [../data/prepared/train.conllu], column: xpos, length: 5}
  posmix: {kind: mix, tags: pos, keep: 200}
  pieces: {kind: pieces, count: 600}
  hmm_classes: {kind: ngram, stream: classes}
  hmm_pos: {kind: ngram, stream: pos}
  hmm_posmix: {kind: ngram, stream: posmix}
  hmm_pieces: {kind: ngram, stream: pieces}
  hmm_text: {kind: interpolation, members: [hmm_words, hmm_classes, hmm_pos, hmm_posmix, hmm_pieces]}
  maxent_words: {kind: maxent}
  maxent: {streams: [classes, pos, posmix, pieces], posteriors: []}
  boosting: {streams: [classes, pos, posmix, pieces]}
  interpolated: {members: [hmm_text, maxent, boosting]}
  pause: null
  trees_pause: null
  trees: null
  hmm: null
  voting: null
  neural: null
  combined: null
compare: [[hmm_text, hmm_words], [maxent, maxent_words]]
