task: detectors
corpus:
  prepare: prepare_focus.py
  folders: [sp2, steel_sky]
  source: https://github.com/SP2-Consortium/SP2-Speech-Corpus and Debian's beneath-a-steel-sky
  licence: CC BY-SA 4.0 (SP2), freeware (Beneath a Steel Sky)
  credit: Secujski et al. 2016 (SP2); Revolution Software
  note: Beneath a Steel Sky is acted, and its labels are the script's capitals.
detectors:
  duration_only: &syllable
    table: Focus per pseudo-syllable in SP2
    target: focus
    unit: pseudo-syllable
    test_on: ["ref:sp2"]
    folds: [8, 3]
    repeat: {sp2: 2, steel_sky: 0.5}
    network: none
    duration: true
    size: 12
    dropout: 0.3
    epochs: 6
    schedule: true
    tune_threshold: true
  set_A: &paper {<<: *syllable, network: bilstm, set: A}
  set_B: {<<: *paper, set: B}
  set_C: {<<: *paper, set: C}
  set_D: {<<: *paper, set: D}
  set_E: {<<: *paper, set: E}
  set_F: {<<: *paper, set: F}
  set_B_threshold_only: {<<: *paper, set: B, schedule: false}
  set_B_plain: {<<: *paper, set: B, schedule: false, tune_threshold: false}
  focus: {<<: *paper, set: B, prominence: true, use_as: focus}
  focus+made_emphasis: {<<: *paper, set: B, prominence: true, emphasise: {sp2: 2}}
  utterance_duration_only: &utterance
    table: Focus per utterance in SP2
    target: focus
    unit: utterance
    test_on: ["ref:sp2"]
    folds: [8, 3]
    repeat: {sp2: 3, steel_sky: 0.3}
    cascade: duration_only
    network: none
    size: 12
    epochs: 6
  utterance_frames: {<<: *utterance, network: bilstm, cascade: null, epochs: 12}
  utterance_cascade: {<<: *utterance, network: bilstm, cascade: focus, use_as: focus_utterance}
  language_left_out:
    <<: *utterance
    table: Focus per utterance in SP2, with the language left out too
    network: bilstm
    cascade: focus
    hold_out: language
    folds: [6, 3]
