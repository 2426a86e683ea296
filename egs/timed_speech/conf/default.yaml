corpus:
  prepare: prepare_timed_speech.py
  folders: [timed_speech]
  source: >-
    https://github.com/rumaak/parczech_speech_lengths, and UD_French-Rhapsodie and UD_French-ParisStories at
    https://universaldependencies.org (local/prepare_timed_speech.py describes the tables to make)
  licence: CC0 (ParCzech); CC BY-SA 4.0 (Rhapsodie, ParisStories)
  credit: Kopp et al. 2021, ParCzech; Lacheret et al. 2014, Rhapsodie; Kahane et al. 2021, ParisStories
split:
  dev: [cs-ps2013-042-09-*, fr-rhapsodie-train-Rhap_D00*]
  test: [cs-ps2013-042-10-*, fr-rhapsodie-dev-*]
language: cs
train_on: ["ref:cs"]
test_on: ["ref:cs"]
