format: 1
segmenter: en
threshold: 0.445
language: en
guard_titles: true
trained_on:
- data: ami/ref
  credit: Carletta et al. 2005, AMI Meeting Corpus
  licence: CC BY 4.0
- data: earnings/ref
  credit: Del Rio et al. 2021 and 2022, Earnings-21 and Earnings-22
  licence: CC BY-SA 4.0
- data: earnings/asr
  credit: Del Rio et al. 2021 and 2022, Earnings-21 and Earnings-22
  licence: CC BY-SA 4.0
- data: earnings/asr_librispeech
  credit: Del Rio et al. 2021 and 2022, Earnings-21 and Earnings-22
  licence: CC BY-SA 4.0
- data: icsi/ref
  credit: Janin et al. 2003 and Shriberg et al. 2004, ICSI Meeting Recorder Dialog
    Act corpus
  licence: CC BY 4.0
- data: interviews/ref
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: interviews/asr
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: librispeech/ref
  credit: Panayotov et al. 2015, LibriSpeech
  licence: CC BY 4.0
- data: librispeech/asr
  credit: Panayotov et al. 2015, LibriSpeech
  licence: CC BY 4.0
- data: speeches/ref
  credit: US State of the Union addresses, compiled from C-SPAN by Kathleen Ahrens
  licence: public domain
- data: focus/ref
  credit: Secujski et al. 2016 (SP2); Revolution Software
  licence: CC BY-SA 4.0 (SP2), freeware (Beneath a Steel Sky)
- data: sentence-transformers/all-MiniLM-L6-v2
  credit: Wang et al. 2020; Reimers et al.
  licence: Apache-2.0
parts:
  neural:
    encoder: sentence-transformers/all-MiniLM-L6-v2
    layers: 4
    keep_layers: null
    window: 128
    margin: 12
    epochs: 6
    learning_rate: 0.0002
    batch_pieces: 2048
    weights:
      ami/ref: 0.5
      earnings/asr_librispeech: 0.4
      icsi/ref: 0.1
      interviews/ref: 0.6
      interviews/asr: 0.6
      librispeech/ref: 0.5
      librispeech/asr: 0.5
    other_style:
    - icsi/ref
    augment: true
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
    - 0.8566
    - -0.1354
  en:
    base: neural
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
      - 0.6073
      - 0.0715
      - -0.1578
      - 0.248
      - 0.3804
      - 0.0507
      - 0.4303
      - 0.0478
      - -0.0335
      - 0.0808
      - 0.3369
      - -0.1708
      - 0.329
      - -0.1465
      weights:
      - 0.2556
      - -0.3391
      - -0.0803
      - -0.001
      - 0.1791
      - -0.1257
      - -0.1724
      - 0.0596
      - 0.0745
      - 0.0713
      - -0.1442
      - 0.0202
      - 0.3757
      - 0.0035
    question:
      centre:
      - -0.1202
      - 0.4063
      - -0.4563
      - -0.0819
      - -0.0328
      - 0.1209
      - 0.1787
      - 0.1638
      weights:
      - 0.3993
      - 0.0007
      - -0.3385
      - 0.346
      - -0.8994
      - -0.7187
      - 0.9713
      - 0.3886
checksums:
  norms.json: 423273861
  parts/neural/network.onnx: 2273912545
  parts/neural/spellings.json: 2377908702
  parts/neural/tokenizer.json: 2224421875
scores:
  earnings/asr:
    ber: 1.9
    nist: 36.6
    f: 81.4
  earnings/asr_librispeech:
    ber: 3.1
    nist: 60.8
    f: 67.2
  earnings/ref+no_times:
    ber: 2.5
    nist: 46.2
    f: 76.6
  ami/ref:
    ber: 3.6
    nist: 30.2
    f: 84.7
  interviews/asr:
    ber: 4.1
    nist: 47.3
    f: 76.8
  interviews/asr+no_audio:
    ber: 4.9
    nist: 56.2
    f: 72.9
  interviews/ref:
    ber: 2.6
    nist: 27.3
    f: 86.1
  interviews/ref+no_audio:
    ber: 3.8
    nist: 40.3
    f: 81.7
  speeches/ref:
    ber: 2.9
    nist: 55.6
    f: 72.7
licence: CC BY-SA 4.0, since some of the training data is
