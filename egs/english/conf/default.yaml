# Rebuilds the packaged models from the other recipes' data. No corpus here is non-commercial.
train_on: [ami/ref, earnings/ref, earnings/asr, interviews/ref, interviews/asr, speeches/ref]
tune_on: [ami/ref, earnings/asr, interviews/ref, interviews/asr, speeches/ref]
models:
  neural:
    kind: neural
    keep_layers: 4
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
      ami/ref: 0.7
      earnings/asr_librispeech: 0.4
      icsi/ref: 0.15
      interviews/ref: 3
      interviews/asr: 3
      speeches/ref: 0.7
