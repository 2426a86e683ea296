# Builds `multi` from the other recipes' data, on a GPU. No corpus that it trains on is non-commercial.
language: de
train_on: ["timed_speech/ref:cs", "timed_speech/ref:fr", earnings/asr]
tune_on:
  - timed_speech/ref:cs
  - timed_speech/ref:fr
  - parliaments/ref:de
  - parliaments/ref:es
  - prose/ref:klexikon
  - generated/ref:fr
test_on:
  - timed_speech/ref:cs
  - timed_speech/ref+no_times:cs
  - timed_speech/ref:fr
  - timed_speech/ref+no_times:fr
  - parliaments/ref:de
  - parliaments/ref:es
  - parliaments/ref:europarl_fr
  - parliaments/ref:europarl_it
  - parliaments/ref:europarl_nl
  - parliaments/ref:europarl_pt
  - prose/ref:fictree
final: multi
criterion: f
models:
  pause: {criterion: f, train_on: &czech ["timed_speech/ref:cs"], tune_on: *czech}
  pause_french: {kind: pause, criterion: f, train_on: &french ["timed_speech/ref:fr"], tune_on: *french}
  hmm_words: null
  trees_pause: null
  trees: null
  hmm: null
  maxent: null
  boosting: null
  voting: null
  interpolated: null
  combined: null
  neural:
    encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    layers: 8
    heads: 8
    inner: 832
    slots: 4
    vocabulary: 72000
    margin: 8
    epochs: 9
    repeats: 2
    learning_rate: 0.0005
    batch_pieces: 24576
    streaming: 0.12
    word_noise: 0.015
    labels: [joins]
    augment: true
    train_on:
      - parliaments/ref:de
      - parliaments/ref:es
      - parliaments/ref:europarl_de
      - parliaments/ref:europarl_es
      - parliaments/ref:europarl_fr
      - parliaments/ref:europarl_it
      - parliaments/ref:europarl_nl
      - parliaments/ref:europarl_pt
      - timed_speech/ref:cs
      - timed_speech/ref:fr
      - prose/ref:klexikon
      - prose/ref:wiki
      - prose/ref:cac
      - prose/ref:pud
      - generated/ref:de
      - generated/ref:fr
      - podcasts/ref
      - earnings/ref
      - earnings/asr
      - interviews/ref
      - read_speech/ref
    timing_from: ["timed_speech/ref:cs", "timed_speech/ref:fr", earnings/asr, read_speech/ref]
    fluent:
      - parliaments/ref:de
      - parliaments/ref:es
      - parliaments/ref:europarl_it
      - parliaments/ref:europarl_nl
      - parliaments/ref:europarl_pt
      - generated/ref:de
      - generated/ref:fr
      - podcasts/ref
    weights:
      parliaments/ref:de: 0.6
      parliaments/ref:es: 0.7
      parliaments/ref:europarl_fr: 1.5
      parliaments/ref:europarl_it: 2
      parliaments/ref:europarl_nl: 2
      parliaments/ref:europarl_pt: 2
      timed_speech/ref:cs: 5
      timed_speech/ref:fr: 5
      prose/ref:klexikon: 0.7
      prose/ref:wiki: 0.3
      prose/ref:cac: 4
      prose/ref:pud: 4
      generated/ref:de: 0.7
      generated/ref:fr: 0.8
      podcasts/ref: 0.25
      earnings/ref: 0.4
      earnings/asr: 0.5
    teacher:
      encoder: FacebookAI/xlm-roberta-base
      vocabulary: 72000
      window: 192
      margin: 16
      epochs: 3
      learning_rate: 0.0001
      batch_pieces: 16000
      weights:
        parliaments/ref:de: 0.35
        parliaments/ref:es: 0.3
        parliaments/ref:europarl_de: 0.3
        parliaments/ref:europarl_es: 0.5
        timed_speech/ref:cs: 2.5
        timed_speech/ref:fr: 2.5
        prose/ref:klexikon: 0.3
        prose/ref:wiki: 0.1
        prose/ref:cac: 1.5
        prose/ref:pud: 1.5
        generated/ref:de: 0.25
        generated/ref:fr: 0.25
        podcasts/ref: 0.2
        read_speech/ref: 0.5
        earnings/ref: 0.5
        earnings/asr: 0.5
  multi: {kind: listening, base: neural, train_on: [interviews/ref, interviews/asr, read_speech/ref, focus/ref]}
