format: 1
segmenter: adapted17
threshold: 0.5
language: en
trained_on:
- data: tiny/ref
  credit: null
  licence: null
- data: the user's corrected transcripts
parts:
  neural:
    encoder: null
    layers: 1
    keep_layers: null
    window: 32
    margin: 4
    passes: 1
    epochs: 4
    learning_rate: 0.001
    batch_pieces: 256
    weights: {}
    other_style: []
    augment: false
    word_noise: 0.03
    kind: neural
    features:
      pause.after: 0.03
      p.pause.after: 0.03
      pause.relative: 0.3
      pause.share: 0.1
      word.dur: 0.1
      word.stretch: 1
      word.stretch.local: 1
      word.interval: 0.1
      word.interval.norm: 1
      word.interval.excess: 0.1
      p.word.interval.excess: 0.1
      f.word.stretch.local: 1
      turn.speaker_change: 1
      turn.is_end: 1
      overlap.n_overlap: 1
      overlap.in_pause: 1
      overlap.to_next_word: 0.3
      overlap.to_next_spurt: 0.3
      overlap.since_spurt_start: 0.3
      overlap.since_spurt_end: 0.3
      overlap.to_spurt_end: 0.3
      overlap.words_before: 2
      overlap.words_after: 2
      pause.silence: 0.1
      turn.voice_change: 1
      f0.level: 0.2
      f0.level.last: 0.2
      f0.rise: 0.1
      f0.fall: 0.1
      f0.reset: 0.2
      f0.jump: 0.2
      RMS.level: 1
      RMS.reset: 1
      RMS.jump: 1
    types:
    - 1
    - 2
    has_marks: true
    calibration:
    - 1.175
    - 0.0713
  hmm_words:
    order: 3
    smoothing: kneser-ney
    stream: null
    rare: 1
    min_count: 1
    files: []
    boundary: <SU>
    kind: ngram
  trees:
    features:
    - p.pause.after
    - pause.after
    - word.dur
    - f0.level
    - f.pause.after
    select: false
    bags: 1
    leaves: 4
    kind: trees
    balance: -0.11551288712184435
    prior: -2.0614230361771577
    calibration:
    - 0.9805
    - -0.3137
  hmm:
    text: hmm_words
    prosody: trees
    kind: hmm
    weight: 1.008
    bias: -0.907
  classes:
    count: 6
    kind: classes
  pos:
    files: []
    column: upos
    length: null
    taught_words: 60000
    kind: tags
  posmix:
    tags: pos
    keep: 20
    kind: mix
  maxent:
    words: true
    streams:
    - classes
    - posmix
    posteriors:
    - trees
    order: 2
    min_count: 2
    variances:
    - 0.05
    - 0.15
    - 0.5
    - 1.5
    kind: maxent
    variance: 1.5
    bias: -2.2743651259740822
  pieces:
    count: 60
    kind: pieces
  boosting:
    words: true
    streams:
    - pieces
    posteriors: []
    order: 3
    features:
    - p.pause.after
    - pause.after
    - f.pause.after
    ngrams: 30
    rounds: 12
    leaves: 2
    learning_rate: 0.5
    augment: false
    kind: boosting
    calibration:
    - 1.4719
    - -0.0683
  voting:
    members:
    - hmm
    - maxent
    - boosting
    kind: voting
  interpolated:
    members:
    - hmm
    - maxent
    - boosting
    kind: interpolation
    weights:
    - 0.4041
    - 0.3615
    - 0.2343
  pause:
    criterion: nist
    kind: pause
    seconds: 1.66
  own_lm:
    base: hmm_words
    weights: global
    min_words: 100
    kind: adapted_ngram
    speakers:
    - ann
    shares:
      ann: 0.5
    share: 0.5
  own_trees:
    base: trees
    weights: global
    min_words: 100
    bags: 1
    kind: adapted_trees
    speakers:
    - ann
    shares:
      ann: 0.0
    share: 0.0
  product:
    members:
    - neural
    - voting
    - interpolated
    - pause
    - own_lm
    - own_trees
    kind: product
    weights:
    - 0.0183
    - 0.4761
    - 0.3311
    - 0.037
    - 0.138
    - 0.3527
    - 0.1859
  heard:
    base: product
    variance: 0.3
    scales:
      pause.silence: 0.4
      turn.voice_change: 1
      f0.level.last: 0.3
      f0.rise: 0.2
      f0.fall: 0.3
      f0.reset: 0.3
      f0.jump: 0.3
      f.f0.level: 0.3
      RMS.level: 1
      RMS.reset: 1
      RMS.jump: 1
      f0.tail.from_accent: 4
      f0.tail.from_low: 4
      f0.tail.from_middle: 4
    short_rise: 2.8
    kind: listening
    boundary:
      centre:
      - 0.7671
      - 0.0
      - 0.0042
      - 0.0187
      - 0.0182
      - 0.0
      - 0.0008
      - 0.0002
      - -0.0
      - -0.0001
      - 0.0003
      - 0.0023
      - 0.0029
      - 0.0021
      weights:
      - 0.0974
      - 0.0
      - -0.0089
      - -0.065
      - 0.0209
      - -0.0008
      - 0.0002
      - -0.0002
      - 0.0004
      - -0.0002
      - 0.0001
      - -0.0009
      - -0.001
      - -0.0008
    question:
      centre:
      - 0.0014
      - 0.0021
      - -0.0031
      - 0.0013
      - 0.0014
      - 0.0784
      - 0.0
      - 0.0
      weights:
      - -0.0019
      - -0.0002
      - 0.0001
      - -0.0015
      - -0.0018
      - 0.0397
      - 0.0
      - 0.0
  adapted17:
    base: heard
    kind: corrected
    variance: 0.3
checksums:
  norms.json: 3331587854
  parts/adapted17/weights.npz: 3789447193
  parts/boosting/keys.npy: 185358757
  parts/boosting/stumps.txt: 1560439305
  parts/classes/classes.json: 685630841
  parts/hmm_words/lm.npz: 1023716274
  parts/maxent/weights.npz: 742134169
  parts/neural/network.onnx: 1433546950
  parts/neural/spellings.json: 2745614147
  parts/neural/tokenizer.json: 1765099932
  parts/own_lm/speaker0.npz: 1023716274
  parts/own_trees/speaker0: 2517848606
  parts/pieces/pieces.model: 1851447565
  parts/pos/tagger.npz: 875424237
  parts/posmix/kept.json: 2707447691
  parts/trees/ensemble00.txt: 4123529370
  parts/trees/ensemble01.txt: 4038468930
  parts/trees/ensemble02.txt: 2226615517
  parts/trees/ensemble03.txt: 1022402638
  parts/trees/ensemble04.txt: 1815551946
  parts/trees/ensemble05.txt: 1555669109
  parts/trees/ensemble06.txt: 412252486
  parts/trees/usage.json: 385606665
