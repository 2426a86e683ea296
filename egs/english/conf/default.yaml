# Rebuilds the packaged models from the other recipes' data. No corpus here is non-commercial.
train_on: [ami/ref, earnings/ref, earnings/asr, interviews/ref, interviews/asr, speeches/ref]
tune_on: [ami/ref, earnings/asr, interviews/ref, interviews/asr, speeches/ref]
models:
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
