corpus:
  prepare: prepare_icsi.py
  folders: [icsi_mrda]
  source: https://github.com/NathanDuran/MRDA-Corpus (mrda_archive/)
  licence: CC BY 4.0
  credit: Janin et al. 2003 and Shriberg et al. 2004, ICSI Meeting Recorder Dialog Act corpus
models:
  neural:
    kind: neural
    epochs: 5
    train_on: [ref, ami/ref]
    other_style: [ami/ref]
    weights: {ami/ref: 0.5}
