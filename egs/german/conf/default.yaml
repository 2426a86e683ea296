corpus:
  prepare: prepare_german.py
  folders: [german_text, german_compounds]
  source: https://github.com/dennlinger/klexikon (data/raw) and https://github.com/karlb/wikdict-compound
  licence: CC BY-SA 4.0
  credit: the authors of Klexikon and German Wikipedia (Aumiller and Gertz 2022), and Wikidata's editors
  note: The speech is synthetic (espeak-ng with noise), and so are its pauses.
language: de
recognisers: {asr: kaldi}
aligner: letters
gmm:
  digraphs: [sch, ch, ck, tz, ng, ei, ie, au, eu, äu]
  triphones: 1600
  noise_floor: 0
compounds:
  gold: compounds.tsv
  systems:
    words: {rule: none}
    components: {rule: all}
    phones: {rule: phones, limit: 4}
    frequency: {rule: frequency, limit: 15}
    interdependence: {rule: interdependence, limit: 0.1}
    limited: {rule: limited}
  main: frequency
tune_on: [ref, asr]
models:
  maxent: {posteriors: []}
  boosting: null
  voting: null
  interpolated: {members: [hmm, maxent]}
  neural: null
  combined: null
