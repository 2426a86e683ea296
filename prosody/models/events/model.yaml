format: 1
job: events
trained_on:
- data: accents
  credit: Burkhardt et al. 2005 (emodb); Secujski et al. 2016 (SP2); Fareez et al.
    2022; Revolution Software
  licence: CC0 (emodb), CC BY-SA 4.0 (SP2), CC BY 4.0 (interviews), freeware (Beneath
    a Steel Sky)
- data: focus
  credit: Secujski et al. 2016 (SP2); Revolution Software
  licence: CC BY-SA 4.0 (SP2), freeware (Beneath a Steel Sky)
- data: focus/ref:steel_sky
  credit: Beneath a Steel Sky, Revolution Software
  licence: freeware, as in Debian
detectors:
  accent:
    threshold: 0.5
    target: accent
    unit: pseudo-syllable
    network: cnn
    cascade: null
    frames: 100
    set: B
    duration: true
    prominence: true
    embeddings: false
    size: 48
    dropout: 0.5
    epochs: 10
    learning_rate: 0.003
    schedule: false
    tune_threshold: false
    classes: 2
  phrase:
    threshold: 0.5
    target: phrase
    unit: word
    network: cnn
    cascade: null
    frames: 150
    set: B
    duration: true
    prominence: true
    embeddings: false
    size: 48
    dropout: 0.5
    epochs: 6
    learning_rate: 0.003
    schedule: false
    tune_threshold: false
    classes: 2
  focus:
    threshold: 0.255
    target: focus
    unit: pseudo-syllable
    network: bilstm
    cascade: null
    frames: 150
    set: B
    duration: true
    prominence: true
    embeddings: false
    size: 12
    dropout: 0.3
    epochs: 6
    learning_rate: 0.003
    schedule: true
    tune_threshold: true
    classes: 2
  focus_utterance:
    threshold: 0.5
    target: focus
    unit: utterance
    network: bilstm
    cascade: focus
    frames: 150
    set: B
    duration: false
    prominence: false
    embeddings: false
    size: 12
    dropout: 0.5
    epochs: 6
    learning_rate: 0.003
    schedule: false
    tune_threshold: false
    classes: 2
checksums:
  parts/accent/network.onnx: 3341172596
  parts/focus/network.onnx: 3367264552
  parts/focus_utterance/network.onnx: 1088347998
  parts/phrase/network.onnx: 3025181619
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
