corpus:
  prepare: prepare_parliaments.py
  folders: [parliaments]
  source: >-
    https://github.com/bundestag/plpr-scraper, https://github.com/calzada/PARLAMINT-ES-MC and NLTK's europarl_raw
    (local/prepare_parliaments.py describes the plain text to make)
  licence: free of copyright (Bundestag); CC BY 4.0 (ParlaMint-ES); reuse with credit (European Parliament)
  credit: Deutscher Bundestag; Calzada Pérez et al., ParlaMint-ES; Koehn 2005, Europarl
  note: The records are edited, not verbatim.
language: de
train_on: ["ref:de"]
test_on: ["ref:de"]
