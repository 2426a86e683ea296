"""How the check of audio against words does on real recordings.

    audio_fit.py scores|verdicts AUDIO_DIR REFERENCE_DIR TRANSCRIPT...

Audio and punctuated references are named as the transcripts, of which there must be two or more. Each recording
serves as the wrong one for the recording before it. `scores` gives F, and `verdicts` what becomes of right audio.
"""

import logging
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from soxr import resample

import prosody
from prosody.acoustics.audio import read_samples
from prosody.acoustics.check import check_audio
from prosody.acoustics.sources import audio_files
from prosody.scoring.compare import compare, overall
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import without_non_words

RATE = 8000
OFFSETS = (0.1, 0.2, 0.3, 1, 5, 30)
CLIP_WORDS = (5, 10, 30, 100, 300)


def delayed(samples, seconds):
    count = round(seconds * RATE)
    return np.append(np.zeros(max(count, 0), np.float32), samples[max(-count, 0) :])


def mixed(samples, other, decibels_below):
    other = np.resize(other, len(samples))
    return (samples + other * samples.std() / other.std() * 10 ** (-decibels_below / 20)).astype(np.float32)


def clips(words, samples, size):
    for first in range(0, len(words) - size + 1, size):
        clip = words.take(slice(first, first + size))
        begin, end = max(round(clip.start[0] - 0.2, 2), 0), clip.end.max() + 0.2
        yield (
            replace(clip, start=clip.start - begin, end=clip.end - begin),
            samples[int(begin * RATE) : int(end * RATE)],
        )


def in_segments(words, spread):
    """Times for groups of ten words only, or spread evenly over them and roughly placed, as in subtitles."""
    start, end, random = np.full(len(words), np.nan), np.full(len(words), np.nan), np.random.default_rng(0)
    for first in range(0, len(words), 10):
        stop = min(first + 10, len(words))
        start[first], end[stop - 1] = words.start[first], words.end[stop - 1]
        if spread:
            edges = np.linspace(start[first], end[stop - 1], stop - first + 1) + random.normal(0, 0.3)
            start[first:stop], end[first:stop] = edges[:-1].clip(0), edges[1:].clip(0)
    return replace(words, start=start, end=end)


def score_conditions(words, samples, wrong) -> Iterator[tuple[str, list]]:
    wrong, half = np.resize(wrong, len(samples)), len(samples) // 2
    yield "no audio", [(words, None)]
    yield "right audio", [(words, samples)]
    yield "wrong recording", [(words, wrong)]
    for offset in (sign * size for size in OFFSETS for sign in (1, -1)):
        yield f"offset {offset:+} s", [(words, delayed(samples, offset))]
    yield "second half wrong", [(words, np.append(samples[:half], wrong[half:]))]
    yield "2 s inserted midway", [(words, np.append(samples[:half], delayed(samples[half:], 2)))]
    for percent in (0.1, 4):
        yield f"{percent}% slower", [(words, resample(samples, RATE, RATE * (1 + percent / 100)))]
    for size in CLIP_WORDS[:4]:
        for name, audio in (("no", None), ("right", samples), ("wrong", wrong)):
            parts = clips(words, samples if audio is None else audio, size)
            yield f"clips of {size} words, {name} audio", [(c, None if audio is None else a) for c, a in parts]


def right_conditions(words, samples, other) -> Iterator[tuple[str, list]]:
    noise, time = np.random.default_rng(0).normal(size=len(samples)), np.arange(len(samples)) / RATE
    notes = 220 * 2 ** (np.random.default_rng(0).integers(12, size=int(time[-1] * 2) + 1) / 12)
    tune = np.sin(2 * np.pi * notes[(time * 2).astype(int)] * time) * np.exp(-4 * (time % 0.5))
    turn = np.cumsum(np.append(0, words.start[1:] - words.end[:-1] > 1))
    variants = {
        "as it is": (words, samples),
        "noise at 10 dB": (words, mixed(samples, noise, 10)),
        "noise at -5 dB": (words, mixed(samples, noise, -5)),
        "a tune at 0 dB": (words, mixed(samples, tune, 0)),
        "other talk at 0 dB": (words, mixed(samples, other, 0)),
        "every other turn": (words.take(np.flatnonzero(turn % 2)), samples),
        "the middle third": (words.take(slice(len(words) // 3, 2 * len(words) // 3)), samples),
        "starts only": (replace(words, end=words.end * np.nan), samples),
        "abutting words": (replace(words, end=np.append(words.start[1:], words.end[-1])), samples),
        "segment times": (in_segments(words, spread=False), samples),
        "subtitle times": (in_segments(words, spread=True), samples),
    }
    for name, (variant, audio) in variants.items():
        yield f"{name}, whole", [(variant, audio)]
        if name not in ("starts only", "segment times"):
            for size in CLIP_WORDS if name == "as it is" else CLIP_WORDS[2:]:
                yield f"{name}, {size} words", list(clips(variant, audio, size))


def verdict(words: Transcript, samples) -> str:
    try:
        fit = check_audio(replace(words, audio=AudioSource("audio")), prosody.pitch(samples, RATE))
    except prosody.ProsodyError:
        return "refused"
    if fit.offset:
        return "shifted"
    if fit.is_doubtful:
        return "doubtful"
    return "used" if fit.usable.all() else "used in part" if fit.usable.any() else "not used"


def segmented(model, words, samples, folder):
    """A refusal counts as running again without audio."""
    if samples is not None and verdict(words, samples) != "refused":
        soundfile.write(Path(folder, "audio.wav"), samples, RATE, "FLOAT")
        return model.segment(words, audio=Path(folder, "audio.wav"))
    return model.segment(words)


def bare(path) -> Transcript:
    words = without_non_words(prosody.read(path)[0])
    spelled = [word.strip(".,?!").lower() or word for word in words.words]
    return Transcript.from_words(spelled, words.start, words.end, Path(path).stem)


def main(job, audio_dir, reference_dir, *paths):
    logging.getLogger("prosody").setLevel(logging.ERROR)
    transcripts, files = [bare(path) for path in paths], audio_files(Path(audio_dir))
    sounds = [read_samples(AudioSource(str(files[words.recording])), RATE) for words in transcripts]
    model, verdicts, comparisons = prosody.load_model(), {}, {}
    with tempfile.TemporaryDirectory() as folder:
        for words, samples, other in zip(transcripts, sounds, [*sounds[1:], sounds[0]]):
            for name, parts in (score_conditions if job == "scores" else right_conditions)(words, samples, other):
                heard = (verdict(*part) for part in parts if part[1] is not None)
                verdicts.setdefault(name, Counter()).update(heard)
                if job == "scores":
                    units = np.concatenate([segmented(model, *part, folder).units for part in parts])
                    result = replace(words.take(slice(len(units))), su=units)
                    reference = prosody.read(Path(reference_dir, f"{words.recording}.txt"))
                    comparisons.setdefault(name, []).extend(compare(reference, [result]))
    for name, counts in verdicts.items():
        f = f"{overall(comparisons[name]).as_dict()['f']:.1f}" if comparisons else ""
        print(name, f, ", ".join(f"{count} {kind}" for kind, count in counts.most_common()), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
