# Builds `en` and `en-fast` from the other recipes' data. No corpus here is non-commercial.
train_on: [earnings/ref, earnings/asr, interviews/ref, interviews/asr, icsi/ref]
tune_on: [earnings/asr, earnings/ref+no_times, interviews/ref, interviews/asr, podcasts/ref, speeches/ref]
test_on:
  - earnings/asr
  - earnings/asr_librispeech
  - earnings/ref+no_times
  - ami/ref+no_times
  - interviews/asr
  - interviews/asr+pauses_only
  - interviews/asr+no_audio
  - interviews/whisper
  - interviews/whisper+pauses_only
  - interviews/whisper+no_audio
  - interviews/ref
  - interviews/ref+pauses_only
  - interviews/ref+no_audio
  - read_speech/ref
  - read_speech/ref+pauses_only
  - read_speech/ref+no_audio
  - podcasts/ref
  - speeches/ref
  - masc/ref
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
  neural: &network
    kind: neural
    encoder: sentence-transformers/all-MiniLM-L12-v2
    layers: 6
    heads: 5
    inner: 480
    slots: 3
    margin: 5
    epochs: 3
    learning_rate: 0.0003
    batch_pieces: 4096
    dropout: 0.04
    streaming: 0.1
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
      - icsi/ref
      - interviews/ref
      - interviews/asr
      - interviews/whisper
      - masc/ref
      - podcasts/ref
      - read_speech/ref
      - speeches/ref
    other_style: [icsi/ref]
    timing_from: [earnings/ref, earnings/asr, interviews/ref, read_speech/ref]
    retimed: [ami/ref]  # its gaps are its transcribers' segment edges
    fluent: [podcasts/ref]
    weights:
      ami/ref: 0.9
      earnings/ref: 1.7
      earnings/asr_librispeech: 0.6
      earnings/amazon: 0.3
      earnings/google: 0.2
      earnings/speechmatics: 0.3
      icsi/ref: 0.4
      interviews/ref: 2
      interviews/asr: 2.5
      interviews/whisper: 2
      masc/ref: 1.4
      read_speech/ref: 1.5
      speeches/ref: 1.5
  tiny:
    <<: *network
    encoder: neural
    width: 96
    layers: 2
    heads: 3
    inner: 192
    window: 64
    margin: 6
    epochs: 1
    repeats: 2
    learning_rate: 0.003
    batch_pieces: 2048
    streaming: 0
    weights: {ami/ref: 0.5, icsi/ref: 0.05, podcasts/ref: 0.4, earnings/amazon: 0.5, earnings/google: 0.3}
    teacher: {encoder: neural, margin: 5, epochs: 0}
  en:
    kind: listening
    base: neural
    train_on: &heard [interviews/ref, interviews/asr, read_speech/ref, focus/ref]
  fast: {kind: listening, base: tiny, lattice_lm: hmm_words, train_on: *heard}
