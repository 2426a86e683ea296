corpus:
  prepare: prepare_prose.py
  folders: [german_text, czech_text]
  source: https://github.com/dennlinger/klexikon (data/raw) and https://universaldependencies.org
  licence: CC BY-SA 4.0
  credit: the authors of Klexikon and Wikipedia, by way of Aumiller and Gertz 2022; UD Czech CAC and PUD
language: de
train_on: ["ref:klexikon", "ref:wiki"]
test_on: ["ref:klexikon", "ref:wiki"]
