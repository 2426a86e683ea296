corpus:
  prepare: prepare_speeches.py
  folders: [state_union]
  also_in: [~/nltk_data/corpora]
  source: NLTK's data (python -m nltk.downloader state_union), or conda-forge's nltk_data
  licence: public domain
  credit: US State of the Union addresses, compiled from C-SPAN by Kathleen Ahrens
split:
  dev: [1984*, 1995*, 2002*]
  test: [1978*, 1987*, 1990*, 1998*, 2005*]
# There are no times, so only the text models apply.
models:
  pause: null
  trees_pause: null
  trees: null
  hmm: null
  voting: null
  combined: {members: [neural, hmm_words, maxent, boosting]}
  maxent: {posteriors: []}
  interpolated: {members: [hmm_words, maxent, boosting]}
