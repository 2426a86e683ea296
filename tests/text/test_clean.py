"""Leaving out fillers and repairs. In these texts, ~ marks a filler and ^ an edit, as a model might."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import ctm_text, segmented, timed
from hypothesis import given, settings
from hypothesis import strategies as st

import prosody
from prosody.languages import language
from prosody.text.clean import cleaned
from prosody.transcripts.words import token_of

MENDED = """
~Um, we went ^in ^the, ^in ^the, in the house. | We went in the house.
We, ~uh, went home, ~you ~know. | We went home.
However, ~uh, sales fell, ~um, which hurt. | However, sales fell, which hurt.
Is it, ~like, big, ~you ~know? | Is it big?
So, ^we, we left the U.S., ~uh. | So, we left the U.S.
~Uh. ~You ~know. It works. | It works.
He said "~um, go home ~uh" twice. | He said "go home" twice.
^I ^don't, I don't care. | I don't care.
It costs ^five, ~uh, six pounds. | It costs six pounds.
^Yeah, ~yeah, ~um, we did. | Yeah, we did.
It was, ~yeah, fine. | It was fine.
We saw th- the end. | We saw the end.
^That that is all. | That is all.
"""
KEPT = """
I ~like it.
Do ~you ~know him?
It is ^very very good.
She said ^that that was all.
~Yeah.
~Yeah, we did.
^I ^don't, I think so.
It is ^not good.
We have ^two, some reasons.
In ^twenty twenty we left.
Call ^five five five one two three four.
Uh huh.
"""


def labelled(text, probability=0.99):
    words = text.split()
    marks = {"filler_prob": "~", "edit_prob": "^"}
    columns = {name: np.array([probability * (mark in word) for word in words]) for name, mark in marks.items()}
    return replace(segmented(unmarked(text)), annotations=columns | {"edit": columns["edit_prob"] > 0.5})


def unmarked(text):
    return text.replace("~", "").replace("^", "")


def clean(text, **options):
    return cleaned(labelled(text, **options), language("en")).joined()


def test_gaps_are_mended():
    pairs = dict(line.split(" | ") for line in MENDED.strip().splitlines())
    assert {text: clean(text) for text in pairs} == pairs


def test_what_has_meaning_stays_whatever_the_model_says():
    lines = KEPT.strip().splitlines()
    assert list(map(clean, lines)) == list(map(unmarked, lines))


def test_an_unlikely_label_drops_nothing_but_filled_pauses():
    assert clean("~So ^we we, ~uh, left.", probability=0.2) == "So we we left."


@settings(max_examples=200)
@given(
    st.lists(st.tuples(*map(st.sampled_from, (["", "~", "^"], "we not two uh yeah cat <unk>".split(), ["", *",.?"]))))
)
def test_only_the_display_changes_and_no_mark_is_doubled_or_lost(parts):
    before = labelled(" ".join(map("".join, parts)) + " end.")
    after = cleaned(before, language("en"))
    assert (after.words, after.su.tolist()) == (before.words, before.su.tolist())
    for (label, word, _), shown in zip(parts, after.text):
        assert token_of(shown) == word or (not shown and (label or word in ("uh", "<unk>")))
    for whole, short in zip(before.sentences(), after.sentences()):
        assert not short.text or whole.text[-1] not in ".?" or short.text[-1] == whole.text[-1]
        assert not any(first + second in short.text for first in ",.?" for second in ",.?")
        assert ("not" in whole.words) == ("not" in short.text.lower())


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "Um, it is in the, uh, in the ER in Walla Walla.", "It is in the ER in Walla Walla."),
        ("en", "[noise] It <unk> works [laughter].", "It works."),
        ("de", "Ähm, er kam um acht, äh, weil die die Uhr hat.", "Er kam um acht, weil die die Uhr hat."),
        ("fr", "Euh, nous nous levons, euh.", "Nous nous levons."),
        ("es", "¿Eh, vienes?", "¿Vienes?"),
        ("pt", "É um, hã, livro.", "É um livro."),
    ],
)
def test_without_labels_filled_pauses_go_and_in_english_repeats(en, code, text, expected):
    words = prosody.Transcript.from_words(text)
    assert en.segment(words, clean=True, language=code, input_marks="keep").joined() == expected


def test_the_command_and_streams_clean_before_they_write_numbers(cli):
    call = timed("Um we made three point uh nine million dollars. Thank you.")
    Path("call.ctm").write_text(ctm_text(call))
    for stream in ([], ["--stream"]):
        assert cli("segment", "call.ctm", "--clean", "--numbers", *stream).out == "We made $3.9 million.\nThank you.\n"


def test_an_inputs_own_labels_are_used(cli):
    Path("a.mde").write_text("<i> Well, </i> [ the cat, ]* the dog left. /.")
    assert cli("segment", "a.mde", "--clean", "--input-marks", "keep").out == "The dog left.\n"
