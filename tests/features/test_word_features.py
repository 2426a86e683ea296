"""Prosodic features of words, by hand and against brute force."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import TALK, speech, timed
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.features.acoustic import acoustic_features
from prosody.features.norms import Norms
from prosody.features.observation import feature_names, observe
from prosody.features.overlap import overlap_features
from prosody.transcripts.transcript import AudioSource, Phones, Transcript


def features(*channels, norms=None, heard=None):
    return observe(channels, norms or Norms(), heard)[0].features


def test_labels_and_segmentation_cannot_reach_the_features(cli, talk):
    """The same timed words, cut into other supervisions, with other punctuation, case and units."""
    tables = []
    for step, mark in ((3, "."), (7, "?")):
        ends = np.arange(len(talk)) % step == step - 1
        words = [word.title() + mark if end else word for word, end in zip(talk.words, ends)]
        prosody.write([replace(talk, words=words, text=words, su=ends.astype(np.int8))], "cut.jsonl")
        rows = cli("features", "cut.jsonl", "--audio", "talk.wav").rows
        tables.append(
            [{**row, "word": ""} for row in rows]
            + cli("segment", "cut.jsonl", "--input-marks", "ignore", "--format", "tsv").column("su_prob")
        )
    assert tables[0] == tables[1]
    assert float(tables[0][2]["pause.after"]) == pytest.approx(0.7, abs=0.01)


def test_the_table_has_every_feature_for_three_words(cli, talk):
    rows = cli("features", "talk.ctm").rows
    assert len(rows) == len(talk) and len(rows[0]) == 5 + 3 * len(feature_names()) >= 5 + 3 * 111
    assert rows[3]["p.pause.after"] == rows[2]["pause.after"] == rows[1]["f.pause.after"] == "0.7"
    assert rows[2]["f0.mean"] == rows[2]["vowel.avg_dur"] == rows[-1]["pause.after"] == ""
    assert float(cli("features", "talk.ctm", "--audio", "talk.wav").rows[2]["f0.mean"]) == pytest.approx(140, abs=1)


def test_phone_durations_by_hand():
    edges = np.array([0, 0.05, 0.15, 0.2, 0.4, 0.5])
    phones = Phones(["HH_B", "EH0_I", "L_I", "OW1_I", "Z_E"], np.zeros(5, int), edges[:-1], edges[1:])
    norms = Norms(
        phones={"HH": [0.05, 0.01], "EH": [0.1, 0.02], "L": [0.05, 0.01], "OW": [0.1, 0.05], "Z": [0.05, 0.01]}
    )
    table = features(Transcript.from_words(["hellos"], [0], [0.5], phones=phones), norms=norms)
    expected = {
        "vowel.avg_dur": 0.15, "vowel.avg_dur.norm": 1.5, "vowel.avg_dur.var": 0.0025, "vowel.dur.last_1st.norm": 2,
        "vowel.dur.last_2nd": 0.1, "vowel.dur.first_2nd.word_norm": 4 / 3, "vowel.75_dur": 0.175, "vowel.max_dur.z": 2,
        "word.dur.last_rhyme": 0.3, "word.dur.last_rhyme.norm": 2, "word.dur.norm": 0.5 / 0.35,
    }  # fmt: skip
    assert {name: table[name][0] for name in expected} == pytest.approx(expected)


def test_overlaps_and_turns_come_from_the_other_channels():
    ours = Transcript.from_words(["a", "b", "c"], [0, 1, 5], [1, 2, 6])
    table = features(ours, Transcript.from_words(["x", "y", "z"], [1.5, 1.8, 3], [1.8, 2.5, 4], channel="2"))
    assert table["overlap.n_overlap"].tolist() == [0, 2, 0]
    assert (table["overlap.spurt_start50"][1], table["overlap.spurt_end25"][1], table["overlap.spurt_end50"][1]) == (
        1,
        1,
        0,
    )
    assert (table["turn.is_end"].tolist(), table["word.start"].tolist()) == ([0, 1, 0], [0, 1, 0])


def test_odd_times_give_missing_values_and_never_negative_ones():
    table = features(
        Transcript.from_words(["a", "b", "c", "d", "e", "f"], [0, 0.2, None, 1, 2, 1.9], [0.5, 0.1, None, 1.4, 2, 2.5])
    )
    assert np.array_equal(table["pause.after"], np.float32([0, np.nan, np.nan, 0.6, 0, np.nan]), equal_nan=True)
    assert np.array_equal(np.isnan(table["word.dur"]), [0, 1, 1, 0, 1, 0])


@pytest.mark.parametrize("style", ["pause in the word before", "pause in the word after", "starts only"])
def test_hidden_pauses_are_unknown_without_audio_and_recovered_with_it(style):
    true = timed(TALK)
    hidden = {
        "pause in the word before": replace(true, end=np.append(true.start[1:], true.end[-1])),
        "pause in the word after": replace(true, start=np.append(true.start[0], true.end[:-1])),
        "starts only": replace(true, end=true.end * np.nan),
    }[style]
    assert np.isnan(features(hidden)["pause.after"]).all()
    heard = acoustic_features(hidden, prosody.pitch(speech(true), 16000))
    assert features(hidden, heard=[heard])["pause.after"][:-1] == pytest.approx(
        true.start[1:] - true.end[:-1], abs=0.06
    )


def test_two_voices_on_one_channel_are_normalised_apart():
    one = timed(" ".join([TALK] * 2))
    samples = np.concatenate([speech(one, f0=100), speech(one, f0=210)])
    shift = len(samples) / 32000
    both = Transcript.from_words(
        one.words * 2, np.append(one.start, one.start + shift), np.append(one.end, one.end + shift)
    )
    heard = acoustic_features(both, prosody.pitch(samples, 16000))
    assert np.flatnonzero(heard["turn.voice_change"]).tolist() == [len(one) - 1]
    assert heard["f0.mean"][[3, -3]] == pytest.approx([100, 210], abs=2)
    assert heard["f0.ratio.last__baseline"][3] == pytest.approx(heard["f0.ratio.last__baseline"][-3], rel=0.02)


def test_an_audio_command_runs_only_when_trusted(tmp_path, talk):
    command = AudioSource(f"touch '{tmp_path}/ran'; cat '{tmp_path}/talk.wav'", is_command=True)
    with pytest.raises(prosody.ProsodyError, match="--allow-pipes"):
        features(replace(talk, audio=command))
    assert not (tmp_path / "ran").exists()
    assert features(replace(talk, audio=command._replace(trusted=True)))["f0.mean"][0] == pytest.approx(140, abs=2)


@given(st.lists(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 4)), max_size=6), min_size=2, max_size=5))
def test_overlaps_against_brute_force(channels):
    times = [
        (np.array([a for a, _ in sorted(c)], float), np.array([a + b for a, b in sorted(c)], float)) for c in channels
    ]
    for own, columns in enumerate(overlap_features(times)):
        onsets = [start for other, (starts, _) in enumerate(times) if other != own for start in starts]
        assert bool(columns) == bool(onsets)
        for at, end in enumerate(times[own][1] if onsets else []):
            assert columns["overlap.to_next_word"][at] == min([10, *(onset - end for onset in onsets if onset >= end)])
            assert columns["overlap.words_before"][at] == sum(end - 2 <= onset < end for onset in onsets)
