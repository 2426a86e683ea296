# Rebuilds the packaged models from the other recipes' data. No corpus here is non-commercial.
train_on: [ami/ref, earnings/ref, earnings/asr, interviews/ref, interviews/asr, speeches/ref]
tune_on: [ami/ref, earnings/asr, interviews/ref, interviews/asr, speeches/ref]
test_on:
  - earnings/asr
  - earnings/asr_librispeech
  - earnings/ref+no_times
  - ami/ref
  - interviews/asr
  - interviews/asr+no_audio
  - interviews/ref
  - interviews/ref+no_audio
  - speeches/ref
final: en
criterion: f
compare: [[en, neural]]
models:
  pause: {criterion: f, tune_on: [earnings/asr]}
  pause_ami: {kind: pause, criterion: f, tune_on: [ami/ref]}
  pause_interviews: {kind: pause, criterion: f, tune_on: [interviews/asr+no_audio]}
  hmm_words: {min_count: 2, rare: 2}
  classes: {kind: classes}
  hmm_classes: {kind: ngram, stream: classes, min_count: 2}
  fast_trees:
    kind: boosting
    words: false
    posteriors: [hmm_words, hmm_classes]
    features: ["*pause.after", pause.relative, pause.share, "*word.interval.excess", word.interval, word.dur,
               "*word.stretch.local", overlap.in_pause, overlap.to_next_spurt, turn.speaker_change]
    leaves: 32
    rounds: 50
    learning_rate: 0.25
    augment: true
  fast: {kind: listening, base: fast_trees, train_on: [interviews/ref, interviews/asr, librispeech/ref, librispeech/asr]}
  en: {kind: listening, base: neural, train_on: [interviews/ref, interviews/asr, librispeech/ref, librispeech/asr, focus/ref]}
  trees_pause: null
  trees: null
  hmm: null
  maxent: null
  boosting: null
  voting: null
  interpolated: null
  combined: null
  neural:
    kind: neural
    layers: 4
    epochs: 6
    augment: true
    train_on: &everything
      - ami/ref
      - earnings/ref
      - earnings/asr
      - earnings/asr_librispeech
      - icsi/ref
      - interviews/ref
      - interviews/asr
      - librispeech/ref
      - librispeech/asr
      - speeches/ref
    other_style: [icsi/ref]
    weights:
      ami/ref: 0.5
      earnings/asr_librispeech: 0.4
      icsi/ref: 0.1
      # Small sets, which more passes would teach by heart.
      interviews/ref: 0.6
      interviews/asr: 0.6
      librispeech/ref: 0.5
      librispeech/asr: 0.5
  without_interviews:
    kind: neural
    layers: 4
    epochs: 2
    augment: true
    train_on: [ami/ref, earnings/ref, earnings/asr, speeches/ref]
    tune_on: [ami/ref, earnings/asr, speeches/ref]
    weights: {ami/ref: 0.5, earnings/ref: 0.6}
    ablation: true
