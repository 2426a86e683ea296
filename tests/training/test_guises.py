"""Guises change the words and the times, and keep each label where it belongs."""

from dataclasses import replace

import numpy as np
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from prosody.features.norms import Norms
from prosody.features.timing import gaps
from prosody.training.guises.disfluent import disfluent
from prosody.training.guises.disguise import Guises, Recording
from prosody.training.guises.lending import lenders_of
from prosody.training.guises.words import compounds_in_parts, numbers_spelled_out
from prosody.transcripts.labels import with_targets
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks

SEEDS = st.integers(0, 10_000).map(np.random.default_rng)


def material(text, language="en", **columns):
    return with_targets(labelled_by_marks(Transcript.from_words(text, language=language, **columns)))


def paced(channel, at_boundaries, elsewhere):
    pauses = np.where(channel.boundaries, at_boundaries, elsewhere)
    end = np.cumsum(0.3 + pauses) - pauses
    return replace(channel, start=end - 0.3, end=end)


TEXT = material((ROOT / "egs/demo/corpus/script.txt").read_text().split()[:600])
LENDERS = lenders_of([paced(TEXT, 0.8, 0.0)], Norms())


@given(SEEDS)
@settings(max_examples=20)
def test_leaving_out_the_added_disfluencies_gives_the_text_back(random):
    spoken = disfluent(TEXT, random)
    fluent = spoken.take(np.flatnonzero((spoken.annotations["filler"] != 1) & (spoken.annotations["edit"] != 1)))
    assert len(spoken) > len(TEXT) and spoken.boundaries.sum() == TEXT.boundaries.sum()
    assert (fluent.words, fluent.units.tolist()) == (TEXT.words, TEXT.units.tolist())


@given(SEEDS)
@settings(max_examples=20)
def test_lent_pauses_come_from_places_with_the_same_mark(random):
    lent = LENDERS[0].timed(TEXT, random)
    assert (gaps(lent.start, lent.end)[:-1] > 0.5).tolist() == TEXT.boundaries[:-1].tolist()


@given(st.integers(0, 10_000))
@settings(max_examples=20)
def test_a_retimed_sets_own_gaps_teach_nothing(seed):
    def times(channel):
        recording, _ = Guises(LENDERS, ["ami"]).of(Recording("ami", [channel], [{}]), np.random.default_rng(seed))
        return recording.channels[0].start, recording.channels[0].end

    assert np.array_equal(times(paced(TEXT, 2.0, 0.0)), times(paced(TEXT, 0.1, 0.4)), equal_nan=True)


@given(SEEDS)
def test_parts_that_join_spell_the_compounds_and_numbers(random):
    whole = numbers_spelled_out(material("Die Haustür kostet 25 Euro, zwischen 5 und 20.", "de"))
    parts = compounds_in_parts(whole, {"haustür": ["haus", "tür"]}, random)
    joined = "".join(word + ("" if joins else " ") for word, joins in zip(parts.words, parts.annotations["joins"]))
    assert joined == "die haustür kostet fünfundzwanzig euro zwischen fünf und zwanzig "
    assert [word for word, comma in zip(parts.words, parts.annotations["comma"]) if comma == 1] == ["euro"]
