corpus:
  prepare: prepare_generated.py
  folders: [generated]
  source: local/generate_text.py, which writes it
  licence: written by GPT-2 (MIT), or translated by T5 (Apache-2.0) from the podcasts (CC BY-SA 4.0)
  credit: Radford et al. 2019, GPT-2; Raffel et al. 2020, T5; Changelog Media
  note: Models wrote this text. It is for training, and no score on it says anything about speech.
split:
  dev: ["*00"]
train_on: ["ref:en"]
test_on: ["ref:en"]
