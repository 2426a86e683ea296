"""Pitch errors against Praat on clean speech, for trackers that hear it clean, in noise and at 8 kHz."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import parselmouth
import pysptk
import soundfile
import soxr
from inputs import RATE, data

import prosody
from prosody.acoustics.audio import read_samples

_SECONDS = 20


def kaldi(samples, rate):
    """Kaldi gives every frame a pitch, so its NCCF decides on voicing here. Its first frame is centred on 12.5 ms."""
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(Path(folder, "a.wav"), samples, rate)
        command = [
            "compute-kaldi-pitch-feats",
            f"--sample-frequency={rate}",
            "--min-f0=60",
            "--max-f0=500",
            "scp:-",
            "ark,t:-",
        ]
        out = subprocess.run(command, input="a a.wav\n", cwd=folder, capture_output=True, text=True, check=True).stdout
    nccf, f0 = np.array(out.partition("[")[2].replace("]", "").split(), float).reshape(-1, 2).T
    return np.append(0, np.where(nccf > 0.7, f0, 0))


TRACKERS = {
    "prosody": lambda samples, rate: prosody.pitch(samples, rate).f0,
    "RAPT": lambda samples, rate: np.append(
        0, pysptk.rapt(samples * 32767, rate, rate // 100, 60, 500)
    ),  # it runs a frame early
    "Kaldi": kaldi,
    "Praat": lambda samples, rate: praat(samples, rate),
}


def praat(samples, rate):
    found = parselmouth.Sound(samples.astype(float), rate).to_pitch_ac(0.01, 60, pitch_ceiling=500)
    frames = np.rint((np.arange(len(samples) * 100 // rate) / 100 - found.x1) * 100).astype(int)
    return found.selected_array["frequency"][frames.clip(0, found.nx - 1)]


def rows():
    talks, random = data("interviews", "ref", "train", "dev", "test"), np.random.default_rng(0)
    clips = [read_samples(talk.audio, RATE)[at * RATE : (at + _SECONDS) * RATE] for talk in talks for at in (60, 240)]
    truth = np.array([praat(clip, RATE)[: _SECONDS * 100 - 5] for clip in clips])
    conditions = {
        "clean": [(clip, RATE) for clip in clips],
        "noise, 10 dB": [
            ((clip + random.normal(0, clip.std() / 10**0.5, len(clip))).astype(np.float32), RATE) for clip in clips
        ],
        "8 kHz": [(soxr.resample(clip, RATE, 8000), 8000) for clip in clips],
    }
    for condition, heard in conditions.items():
        row = [condition]
        for track in TRACKERS.values():
            f0 = np.array([track(*clip)[: truth.shape[1]] for clip in heard])
            both = (f0 > 0) & (truth > 0)
            gross, voicing = np.abs(f0[both] / truth[both] - 1) > 0.2, (f0 > 0) != (truth > 0)
            row.append(f"{100 * gross.mean():.2f} / {100 * voicing.mean():.2f}")
        yield row
