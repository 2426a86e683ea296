format: 1
segmenter: fast
threshold: 0.5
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
- data: interviews/ref
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: interviews/asr
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: speeches/ref
  credit: US State of the Union addresses, compiled from C-SPAN by Kathleen Ahrens
  licence: public domain
- data: librispeech/ref
  credit: Panayotov et al. 2015, LibriSpeech
  licence: CC BY 4.0
- data: librispeech/asr
  credit: Panayotov et al. 2015, LibriSpeech
  licence: CC BY 4.0
parts:
  hmm_words:
    order: 3
    smoothing: kneser-ney
    stream: null
    rare: 2
    min_count: 2
    files: []
    boundary: <SU>
    kind: ngram
  classes:
    count: 100
    kind: classes
  hmm_classes:
    order: 3
    smoothing: kneser-ney
    stream: classes
    rare: 1
    min_count: 2
    files: []
    boundary: <SU>
    kind: ngram
  fast_trees:
    words: false
    streams: []
    posteriors:
    - hmm_words
    - hmm_classes
    order: 3
    features:
    - p.pause.after
    - p.word.stretch.local
    - p.word.interval.excess
    - pause.after
    - pause.relative
    - pause.share
    - word.dur
    - word.stretch.local
    - word.interval
    - word.interval.excess
    - overlap.in_pause
    - overlap.to_next_spurt
    - turn.speaker_change
    - f.pause.after
    - f.word.stretch.local
    - f.word.interval.excess
    ngrams: 12000
    rounds: 50
    leaves: 32
    learning_rate: 0.25
    augment: true
    kind: boosting
    calibration:
    - 0.9787
    - -0.0602
  fast:
    base: fast_trees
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
      - 0.5883
      - 0.0765
      - -0.1375
      - 0.2764
      - 0.398
      - 0.0761
      - 0.4362
      - 0.0631
      - 0.0118
      - 0.0861
      - 0.305
      - -0.1587
      - 0.3736
      - -0.1267
      weights:
      - 1.3722
      - 1.6973
      - -0.5235
      - -0.1347
      - -0.7434
      - 0.0446
      - -0.2057
      - -0.0705
      - -0.371
      - -0.0043
      - 1.1805
      - 0.1385
      - 0.0568
      - 0.357
checksums:
  norms.json: 423273861
  parts/classes/classes.json: 701405243
  parts/fast_trees/keys.npy: 2215096115
  parts/fast_trees/stumps.txt: 3814018366
  parts/hmm_classes/lm.npz: 4082704385
  parts/hmm_words/lm.npz: 944891383
licence: CC BY-SA 4.0, since some of the training data is
scores:
  earnings/asr:
    ber: 2.9
    nist: 55.6
    f: 69.4
  earnings/asr_librispeech:
    ber: 4.0
    nist: 78.9
    f: 53.2
  earnings/ref+no_times:
    ber: 3.8
    nist: 70.3
    f: 57.7
  ami/ref:
    ber: 4.6
    nist: 38.5
    f: 79.7
  interviews/asr:
    ber: 5.4
    nist: 62.3
    f: 70.7
  interviews/asr+no_audio:
    ber: 5.7
    nist: 65.5
    f: 66.4
  interviews/ref:
    ber: 4.0
    nist: 42.3
    f: 79.7
  interviews/ref+no_audio:
    ber: 4.1
    nist: 43.3
    f: 78.8
  speeches/ref:
    ber: 4.5
    nist: 87.5
    f: 42.8
