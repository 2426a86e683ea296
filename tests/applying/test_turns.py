"""Changes of speaker that just miss a sentence end."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import segmented, timed

from prosody.applying.turns import with_changes_at_ends

TEXT = "Can you hear me at the back? We have three things to talk about."


@pytest.mark.parametrize(("given", "moved"), [(4, 4), (5, 7), (6, 7), (7, 7), (8, 7), (9, 7), (10, 10), (13, 13)])
def test_a_change_moves_up_to_two_words_in_files_and_streams(en, given, moved):
    words = replace(timed(TEXT), speakers=["a"] * given + ["b"] * (14 - given))
    stream = en.stream()
    live = [
        own
        for row in zip(words.words, words.start, words.end, [None] * 14, words.speakers)
        for own in stream.push(*row)
    ]
    streamed = [speaker for sentence in live + stream.flush() for speaker in sentence.speakers]
    assert en.segment(words).speakers == streamed == ["a"] * moved + ["b"] * (14 - moved)


def test_a_change_leaves_a_sentence_end_only_for_a_longer_pause():
    even = replace(segmented("Go ahead. Thanks. Good morning.", pause=0.1), speakers=list("aaabb"))
    later = 2.0 * (np.arange(5) >= 2)
    assert with_changes_at_ends(even).speakers == list("aaabb")
    assert with_changes_at_ends(replace(even, start=even.start + later, end=even.end + later)).speakers == list("aabbb")


def test_short_turns_unsure_ends_and_a_corpuss_speakers_are_left():
    said = replace(segmented("We went there yeah. And then home.", pause=0), speakers=list("aaabaaa"))
    shifted = replace(said, speakers=list("aaabbbb"))
    for left in (said, replace(shifted, su_prob=shifted.boundaries * 0.6), replace(shifted, corpus_speakers={"a"})):
        assert with_changes_at_ends(left).speakers == left.speakers
    assert with_changes_at_ends(shifted).speakers == list("aaaabbb")
