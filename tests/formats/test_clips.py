"""Where Kaldi and Lhotse clips start and end."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from conftest import TALK, segmented, speech, voice

import prosody
from prosody.transcripts.transcript import AudioSource


def clips(transcript, format="lhotse", **options):
    prosody.write([transcript], "out", format, **options)
    assert prosody.read("out", format)[0].words == transcript.words
    if format == "kaldi":
        return np.loadtxt("out/segments", usecols=(2, 3), ndmin=2)
    records = map(json.loads, Path("out").read_text().splitlines())
    return np.array([(record["start"], record["start"] + record["duration"]) for record in records])


@pytest.mark.parametrize("format", ["kaldi", "lhotse"])
@pytest.mark.parametrize("abut", [False, True])
def test_clips_hold_all_the_sound_with_a_little_silence(cli, format, abut):
    said = segmented(TALK)
    soundfile.write("talk.wav", speech(said), 16000)
    early = said.end - 0.15 * said.boundaries  # as Whisper's times are
    start = np.append(said.start[0], early[:-1]) if abut else said.start
    found = clips(replace(said, start=start, end=early, audio=AudioSource("talk.wav")), format)
    sound = np.array([(sentence.start, sentence.end) for sentence in said.sentences()])
    assert (found - sound) * [-1, 1] == pytest.approx(np.full(found.shape, 0.11), abs=0.04)


def test_without_silence_clips_stay_near_their_words_and_apart(cli):
    said = segmented(TALK, pause=0)
    soundfile.write("talk.wav", voice(np.full(int(16000 * said.end[-1]), 140.0)), 16000)
    found = clips(replace(said, audio=AudioSource("talk.wav")))
    assert found[1:] == pytest.approx(clips(said)[1:], abs=0.11) and (found[1:, 0] >= found[:-1, 1] - 1e-6).all()


@pytest.mark.parametrize("format", ["kaldi", "lhotse"])
def test_short_clips_are_merged(cli, format):
    said = segmented(TALK)
    assert len(clips(said, format)) == 5 and np.diff(merged := clips(said, format, min_seconds=3)).min() >= 3
    assert len(merged) == 2 and np.diff(clips(said, format, min_seconds=3, max_seconds=4)).max() <= 4


def test_clips_are_not_merged_across_speakers_or_long_pauses(cli):
    assert len(clips(replace(segmented("Yes. No. Why?"), speakers=["a", "b", "b"]), min_seconds=5)) == 2
    assert len(clips(segmented("Yes. No.", pause=3), min_seconds=5)) == 2


def test_the_command_takes_a_least_duration(cli, talk):
    assert len(cli("segment", "talk.ctm", "--format", "lhotse", "--min-seconds", 60).out.splitlines()) == 1
