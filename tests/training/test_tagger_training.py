"""The part-of-speech tagger."""

from prosody.training.tagger import fit_tagger


def test_the_tagger_uses_context_and_endings():
    text = ["the", "walk", "ends", "we", "walk", "slowly", "the", "talk", "ends", "we", "talk", "quickly"] * 5
    tagger = fit_tagger(text, ["DET", "NOUN", "VERB", "PRON", "VERB", "ADV"] * 10)
    assert tagger(["the", "talk", "ends", "we", "walk", "boldly"]) == ["DET", "NOUN", "VERB", "PRON", "VERB", "ADV"]
