# Builds `en` and `en-fast` from the other recipes' data, on a GPU. No corpus here is non-commercial.
train_on: [earnings/ref, earnings/asr, interviews/ref, interviews/asr, icsi/ref]
tune_on: [earnings/asr, earnings/ref+no_times, interviews/ref, interviews/asr, podcasts/ref, speeches/ref]
test_on:
  - earnings/asr
  - earnings/asr_librispeech
  - earnings/ref+no_times
  - ami/ref+no_times
  - interviews/asr
  - interviews/asr+no_audio
  - interviews/ref
  - interviews/ref+no_audio
  - read_speech/ref
  - read_speech/ref+no_audio
  - podcasts/ref
  - speeches/ref
  - parliaments/ref:europarl_en
stages: ../../../local/english/stages.sh
final: en
criterion: f
compare: [[en, neural]]
models:
  pause: {criterion: f, tune_on: [earnings/asr]}
  pause_interviews: {kind: pause, criterion: f, tune_on: [interviews/asr+no_audio]}
  hmm_words: {min_count: 2, rare: 2, train_on: [ami/ref, earnings/ref, earnings/asr, interviews/ref, speeches/ref]}
  trees_pause: null
  trees: null
  hmm: null
  maxent: null
  boosting: null
  voting: null
  interpolated: null
  combined: null
  neural: &student
    kind: neural
    encoder: sentence-transformers/all-MiniLM-L6-v2
    heads: 5
    inner: 480
    slots: 3
    margin: 8
    epochs: 8
    repeats: 2
    learning_rate: 0.0007
    batch_pieces: 24576
    streaming: 0.12
    word_noise: 0.01
    labels: [filler, edit]
    augment: true
    train_on:
      - ami/ref
      - earnings/ref
      - earnings/asr
      - earnings/asr_librispeech
      - earnings/amazon
      - earnings/google
      - earnings/speechmatics
      - generated/ref:en
      - icsi/ref
      - interviews/ref
      - interviews/asr
      - interviews/whisper
      - podcasts/ref
      - read_speech/ref
      - speeches/ref
    other_style: [icsi/ref]
    timing_from: [earnings/ref, earnings/asr, interviews/ref, read_speech/ref]
    retimed: [ami/ref]  # its gaps are its transcribers' segment edges
    fluent: [podcasts/ref, "generated/ref:en"]
    weights:
      ami/ref: 1.5
      earnings/ref: 2
      earnings/asr_librispeech: 0.4
      earnings/amazon: 0.4
      earnings/google: 0.3
      earnings/speechmatics: 0.4
      icsi/ref: 0.6
      interviews/ref: 2
      interviews/asr: 2
      interviews/whisper: 2
      speeches/ref: 1.5
    teacher:
      encoder: FacebookAI/roberta-base
      window: 160
      margin: 14
      epochs: 4
      learning_rate: 0.0001
      batch_pieces: 16000
      weights:
        ami/ref: 0.7
        earnings/asr: 0.5
        earnings/asr_librispeech: 0.2
        earnings/amazon: 0.15
        earnings/google: 0.15
        earnings/speechmatics: 0.15
        generated/ref:en: 0.15
        icsi/ref: 0.2
        podcasts/ref: 0.5
        read_speech/ref: 0.6
  without_interviews:
    <<: *student
    train_on: [ami/ref, earnings/ref, earnings/asr, "generated/ref:en", podcasts/ref, speeches/ref]
    tune_on: [earnings/asr, podcasts/ref, speeches/ref]
    ablation: true
  tiny:
    <<: *student
    encoder: neural
    width: 96
    layers: 2
    heads: 3
    inner: 192
    window: 64
    margin: 6
    epochs: 5
    repeats: 1
    learning_rate: 0.003
    streaming: 0
    teacher: {encoder: neural, margin: 8, epochs: 0}
  en: {kind: listening, base: neural, train_on: &heard [interviews/ref, interviews/asr, read_speech/ref, focus/ref]}
  fast: {kind: listening, base: tiny, lattice_lm: hmm_words, train_on: *heard}
