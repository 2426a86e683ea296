format: 2
job: events
trained_on:
- data: read_speech/ref
  credit: Panayotov et al. 2015, LibriSpeech; Talman et al. 2019 (automatic labels)
  licence: CC BY 4.0
- data: accents/ref
  credit: Burkhardt et al. 2005 (emodb)
  licence: CC0
- data: interviews/ref
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: focus/ref
  credit: Secujski et al. 2016 (SP2); Revolution Software
  licence: CC BY-SA 4.0 (SP2), freeware (Beneath a Steel Sky)
- data: interviews/asr
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: interviews/whisper
  credit: Fareez et al. 2022, simulated patient-physician interviews
  licence: CC BY 4.0
- data: focus/ref:steel_sky
  credit: Beneath a Steel Sky, Revolution Software
  licence: freeware, as in Debian
detectors:
  accent:
    settings:
      target: accent
      unit: word
      network: cnn
      cascade: null
      frames: 100
      set: B
      duration: true
      prominence: true
      embeddings: false
      function_words: true
      size: 48
      dropout: 0.3
      epochs: 8
      learning_rate: 0.003
      schedule: false
      tune_threshold: false
    learned:
      threshold: 0.5
      classes: 2
      calibration: null
  phrase:
    settings:
      target: phrase
      unit: word
      network: cnn
      cascade: null
      frames: 100
      set: B
      duration: true
      prominence: true
      embeddings: false
      function_words: true
      size: 48
      dropout: 0.3
      epochs: 6
      learning_rate: 0.003
      schedule: false
      tune_threshold: false
    learned:
      threshold: 0.5
      classes: 2
      calibration: null
  focus:
    settings:
      target: focus
      unit: pseudo-syllable
      network: bilstm
      cascade: null
      frames: 150
      set: B
      duration: true
      prominence: true
      embeddings: false
      function_words: false
      size: 12
      dropout: 0.3
      epochs: 6
      learning_rate: 0.003
      schedule: true
      tune_threshold: false
    learned:
      threshold: 0.4951843409185912
      classes: 2
      calibration:
        function_word_weight: 0.7538916051706093
intonation:
- 0.3054
- -0.0535
- 0.5178
- 1.1344
- -0.3129
- -1.4228
- 0.1717
licence: CC BY-SA 4.0, since some of the training data is
scores: see RESULTS.md in egs/accents, egs/focus and egs/questions
checksums:
  parts/accent/network.onnx: 731307972
  parts/focus/network.onnx: 3025140194
  parts/phrase/network.onnx: 3483875822
