corpus:
  prepare: prepare_masc.py
  folders: [masc_tagged]
  also_in: [~/nltk_data/corpora]
  source: NLTK's data (python -m nltk.downloader masc_tagged, then unzip it), or conda-forge's nltk_data
  licence: free for education, research and development, commercial too
  credit: Ide et al. 2008, Manually Annotated Sub-Corpus of the American National Corpus
