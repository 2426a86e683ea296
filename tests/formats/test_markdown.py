"""The transcript for reading."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from conftest import segmented
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import prosody
from prosody.formats import markdown


def written(*transcripts):
    return "".join(markdown.write(transcripts))


def test_channels_come_in_time_order_with_a_paragraph_for_each_turn():
    first, second = segmented("Hello there. Are you in? Good.", pause=40), segmented("Yes.", channel="B")
    assert written(first, replace(second, start=second.start + 61, end=second.end + 61)) == (
        "**Channel A** (00:00:00): Hello there. Are you in?\n\n"
        "**Channel B** (00:01:01): Yes.\n\n"
        "**Channel A** (00:01:21): Good.\n"
    )


def test_speakers_without_times_and_several_recordings(cli):
    Path("a.stm").write_text("one 1 0 0 1 Hello there.\none 1 Ann 1 2 Good morning.\ntwo 1 Ann 0 1 Thank you.\n")
    assert cli("segment", "a.stm", "--input-marks", "keep", "-o", "a.md").status == 0
    assert Path("a.md").read_text() == (
        "# one\n\n**Speaker 0**: Hello there.\n\n**Ann**: Good morning.\n\n# two\n\n**Ann**: Thank you.\n"
    )


def test_a_long_turn_breaks_at_its_longest_pause():
    talk = segmented(" ".join(["This sentence has about forty letters."] * 30), pause=0.2)
    later = 2.0 * (np.arange(len(talk)) >= 6 * 12)
    paragraphs = written(replace(talk, start=talk.start + later, end=talk.end + later)).split("\n\n")
    assert [paragraph.count(".") for paragraph in paragraphs] == [12, 18]


@given(st.lists(st.sampled_from("# - + 1. 2) --- > *a* _b_ c_d `e` <b> [f](g) &amp; \\ ~~h~~ ```".split()), min_size=1))
def test_words_stay_text(words):
    tokens = MarkdownIt().enable("strikethrough").parse(written(prosody.Transcript.from_words(words)))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert [(token.type, token.content) for token in tokens[1].children] == [("text", " ".join(words))]
