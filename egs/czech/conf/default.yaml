corpus:
  prepare: prepare_czech.py
  folders: [czech_text, sound]
  also_in: [/usr/share/games/fillets-ng]
  source: Debian's fillets-ng-data-cs (local/prepare_czech.py describes the index fillets_cs.tsv)
  licence: GPL-2; the text models also use a non-commercial treebank
  credit: Fish Fillets NG (ALTAR interactive), and the treebanks of egs/czech_text
  note: The speech is acted, the labels are the subtitles' marks, and only boundaries inside clips count.
split:
  folds: 4
  group: '[^.]+'  # the game's level
language: cs
aligner: letters
gmm:
  digraphs: [ch, ou]
models:
  classes: {kind: classes, count: 30, train_on: &both [ref, czech_text/ref]}
  pos: {kind: tags, files: [../../czech_text/data/prepared/train.conllu], column: xpos, length: 5}
  posmix: {kind: mix, tags: pos, keep: 200, train_on: *both}
  pieces: {kind: pieces, count: 600, train_on: *both}
  hmm_words: {train_on: *both}
  hmm_classes: {kind: ngram, stream: classes, train_on: *both}
  hmm_pos: {kind: ngram, stream: pos, train_on: *both}
  hmm_posmix: {kind: ngram, stream: posmix, train_on: *both}
  hmm_pieces: {kind: ngram, stream: pieces, train_on: *both}
  hmm_text: {kind: interpolation, members: [hmm_words, hmm_classes, hmm_pos, hmm_posmix, hmm_pieces]}
  hmm: {text: hmm_text}
  maxent: {streams: [pos, posmix, pieces]}
  boosting: {streams: [pos, posmix, pieces]}
  neural: null
  combined: null
final: interpolated
compare: [[hmm_text, hmm_words], [trees, trees_pause], [interpolated, trees], [interpolated, hmm_text]]
