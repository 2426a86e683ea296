format: 2
segmenter: en
threshold: 0.385
language: en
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
- data: earnings/amazon
  credit: Del Rio et al. 2021 and 2022, Earnings-21 and Earnings-22
  licence: CC BY-SA 4.0
- data: earnings/google
  credit: Del Rio et al. 2021 and 2022, Earnings-21 and Earnings-22
  licence: CC BY-SA 4.0
- data: earnings/speechmatics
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
- data: interviews/whisper
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: masc/ref
  credit: Ide et al. 2008, Manually Annotated Sub-Corpus of the American National
    Corpus
  licence: free for education, research and development, commercial too
- data: podcasts/ref
  credit: Changelog Media
  licence: CC BY-SA 4.0
- data: read_speech/ref
  credit: Panayotov et al. 2015, LibriSpeech
  licence: CC BY 4.0
- data: speeches/ref
  credit: US State of the Union addresses, compiled from C-SPAN by Kathleen Ahrens
  licence: public domain
- data: focus/ref
  credit: Secujski et al. 2016 (SP2); Revolution Software
  licence: CC BY-SA 4.0 (SP2), freeware (Beneath a Steel Sky)
- data: sentence-transformers/all-MiniLM-L12-v2
  credit: Wang et al. 2020; Reimers et al.
  licence: Apache-2.0
parts:
  neural:
    kind: neural
    settings:
      encoder: sentence-transformers/all-MiniLM-L12-v2
      layers: 6
      heads: 5
      inner: 480
      width: null
      slots: 3
      vocabulary: 26000
      window: 128
      margin: 5
      epochs: 3
      repeats: 1
      learning_rate: 0.0003
      batch_pieces: 4096
      dropout: 0.04
      streaming: 0.1
      weights:
        ami/ref: 0.9
        earnings/ref: 1.7
        earnings/asr_librispeech: 0.6
        earnings/amazon: 0.3
        earnings/google: 0.2
        earnings/speechmatics: 0.3
        icsi/ref: 0.4
        interviews/ref: 2.0
        interviews/asr: 2.5
        interviews/whisper: 2.0
        masc/ref: 1.4
        read_speech/ref: 1.5
        speeches/ref: 1.5
      teacher: null
      keep_layers: null
      passes: 1
      labels:
      - filler
      - edit
      other_style:
      - icsi/ref
      augment: true
      timing_from:
      - earnings/ref
      - earnings/asr
      - interviews/ref
      - read_speech/ref
      retimed:
      - ami/ref
      fluent:
      - podcasts/ref
      word_noise: 0.01
    learned:
      features:
        pause.after: 0.03
        p.pause.after: 0.03
        pause.relative: 0.3
        pause.share: 0.1
        word.dur: 0.1
        word.stretch: 1.0
        word.stretch.local: 1.0
        word.interval: 0.1
        word.interval.norm: 1.0
        word.interval.excess: 0.1
        p.word.interval.excess: 0.1
        f.word.stretch.local: 1.0
        turn.speaker_change: 1.0
        turn.is_end: 1.0
        overlap.n_overlap: 1.0
        overlap.in_pause: 1.0
        overlap.to_next_word: 0.3
        overlap.to_next_spurt: 0.3
        overlap.since_spurt_start: 0.3
        overlap.since_spurt_end: 0.3
        overlap.to_spurt_end: 0.3
        overlap.words_before: 2.0
        overlap.words_after: 2.0
        pause.silence: 0.1
        turn.voice_change: 1.0
        f0.level: 0.2
        f0.level.last: 0.2
        f0.rise: 0.1
        f0.fall: 0.1
        f0.reset: 0.2
        f0.jump: 0.2
        RMS.level: 1.0
        RMS.reset: 1.0
        RMS.jump: 1.0
      types:
      - 1
      - 2
      has_marks: true
      labels:
      - boundary
      - type
      - comma
      - case
      - filler
      - edit
      calibration:
      - 0.8659
      - -0.276
      shape:
        pieces: 26000
        places: 128
        width: 384
        layers: 6
        heads: 5
        head_size: 32
        inner: 480
        features: 35
        outputs: 11
        slots: 3
    sets:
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
  en:
    kind: listening
    settings:
      base: neural
      lattice_lm: null
      teacher: null
      variance: 0.3
      scales:
        pause.silence: 0.4
        turn.voice_change: 1.0
        f0.level.last: 0.3
        f0.rise: 0.2
        f0.fall: 0.3
        f0.reset: 0.3
        f0.jump: 0.3
        f.f0.level: 0.3
        RMS.level: 1.0
        RMS.reset: 1.0
        RMS.jump: 1.0
        f0.tail.from_accent: 4.0
        f0.tail.from_low: 4.0
        f0.tail.from_middle: 4.0
      short_rise: 2.8
    learned:
      boundary:
        centre:
        - 0.6832
        - 0.0359
        - -0.2312
        - 0.2285
        - 0.4257
        - 0.1613
        - 0.4083
        - 0.1318
        - -0.0331
        - 0.1705
        - 0.3722
        - -0.2424
        - 0.3406
        - -0.1947
        weights:
        - -0.5611
        - -0.2286
        - 0.0293
        - -0.1629
        - 0.083
        - -0.1763
        - -0.0043
        - 0.0506
        - 0.0342
        - 0.0526
        - -0.1231
        - 0.0836
        - 0.0824
        - -0.0056
      question:
        centre:
        - -0.1444
        - 0.4248
        - -0.501
        - -0.0982
        - -0.0295
        - 0.1353
        - 0.1654
        - 0.1891
        weights:
        - -0.0629
        - 0.0633
        - 0.3571
        - 0.0418
        - -0.3578
        - -0.9176
        - 0.5675
        - 0.2029
    sets:
    - interviews/ref
    - interviews/asr
    - read_speech/ref
    - focus/ref
checksums:
  norms.json: 834796241
  parts/neural/network.onnx: 2675945549
  parts/neural/spellings.json: 656514698
  parts/neural/tokenizer.json: 549366735
scores:
  earnings/asr:
    ber: 1.7
    nist: 33.5
    f: 83.1
  earnings/ref+no_times:
    ber: 2.3
    nist: 42.0
    f: 79.1
  interviews/asr:
    ber: 3.6
    nist: 41.1
    f: 79.1
  interviews/asr+no_audio:
    ber: 4.9
    nist: 56.7
    f: 73.9
  parliaments/ref:europarl_en:
    ber: 2.0
    nist: 50.5
    f: 75.7
  speeches/ref:
    ber: 2.8
    nist: 54.3
    f: 73.7
licence: CC BY-SA 4.0, since some of the training data is
