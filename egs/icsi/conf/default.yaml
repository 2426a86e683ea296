corpus:
  prepare: prepare_icsi.py
  folders: [icsi_mrda]
  source: https://github.com/NathanDuran/MRDA-Corpus (mrda_archive/)
  licence: CC BY 4.0
  credit: Janin et al. 2003 and Shriberg et al. 2004, ICSI Meeting Recorder Dialog Act corpus
models:
  neural:
    kind: neural
    epochs: 5
    passes: 3
    train_on: [ref, ami/ref]
    other_style: [ami/ref]
    weights: {ami/ref: 0.5}
  neural_small:  # it errs at other words than the first, which is what a combination gains from
    kind: neural
    layers: 4
    window: 96
    epochs: 5
    passes: 3
    learning_rate: 0.0003
    word_noise: 0.08
    train_on: [ref, ami/ref]
    other_style: [ami/ref]
    weights: {ami/ref: 0.25}
  product: {kind: product, members: [neural, neural_small, hmm, maxent]}
  classes: {kind: classes}
  pos: {kind: tags}
  posmix: {kind: mix, tags: pos}
  hmm_classes: {kind: ngram, stream: classes}
  hmm_posmix: {kind: ngram, stream: posmix}
  hmm_text: {kind: interpolation, members: [hmm_words, hmm_classes, hmm_posmix]}
  hmm: {text: hmm_text}
  maxent: {streams: [classes, posmix]}
  boosting: {streams: [classes, posmix]}
  # Speaker adaptation and feature selection.
  hmm_adapted: {kind: adapted_ngram, base: hmm_words}
  trees_adapted: {kind: adapted_trees, base: trees, ablation: true}
  trees_selected: {kind: trees, select: true, ablation: true}
  # Table 8.1: text alone.
  hmm_pos: {kind: ngram, stream: pos, ablation: true}
  hmm_words+classes: {kind: interpolation, members: [hmm_words, hmm_classes], ablation: true}
  hmm_words+posmix: {kind: interpolation, members: [hmm_words, hmm_posmix], ablation: true}
  maxent_words: &maxent {kind: maxent, ablation: true}
  maxent_classes: {<<: *maxent, words: false, streams: [classes]}
  maxent_pos: {<<: *maxent, words: false, streams: [pos]}
  maxent_posmix: {<<: *maxent, words: false, streams: [posmix]}
  maxent_words+classes: {<<: *maxent, streams: [classes]}
  maxent_words+posmix: {<<: *maxent, streams: [posmix]}
  maxent_text: {<<: *maxent, streams: [classes, posmix]}
  boosting_words: &boosting {kind: boosting, features: [], ablation: true}
  boosting_classes: {<<: *boosting, words: false, streams: [classes]}
  boosting_pos: {<<: *boosting, words: false, streams: [pos]}
  boosting_posmix: {<<: *boosting, words: false, streams: [posmix]}
  boosting_words+classes: {<<: *boosting, streams: [classes]}
  boosting_words+posmix: {<<: *boosting, streams: [posmix]}
  boosting_text: {<<: *boosting, streams: [classes, posmix]}
  # Table 8.2: prosody alone.
  boosting_pause: {<<: *boosting, words: false, features: [pause], rounds: 300}
  boosting_prosody: {<<: *boosting, words: false, features: null, rounds: 600}
  # Table 8.4: text with pauses alone.
  hmm_text+pause: {kind: hmm, text: hmm_text, prosody: trees_pause, ablation: true}
  maxent_text+pause: {<<: *maxent, streams: [classes, posmix], posteriors: [trees_pause]}
  boosting_text+pause: {<<: *boosting, streams: [classes, posmix], features: [pause]}
speaker_study: 20
compare:
  - [hmm_text, hmm_words]
  - [maxent_text, maxent_words]
  - [boosting_text, boosting_words]
  - [trees, trees_pause]
  - [boosting_prosody, boosting_pause]
  - [hmm, hmm_text+pause]
  - [maxent, maxent_text+pause]
  - [boosting, boosting_text+pause]
  - [interpolated, maxent]
  - [voting, maxent]
  - [trees_selected, trees]
  - [hmm_adapted, hmm_words]
  - [trees_adapted, trees]
