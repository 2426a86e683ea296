"""German encyclopedia articles as text, and some of their sentences spoken by espeak-ng, with noise.

Articles are split by their titles, so a topic is on one side in both encyclopedias. Each part has voices of its own.
"""

import io
import re
import shutil
import subprocess
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import soxr
from num2words import num2words

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_lines, read_text, write_bytes
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript, Unit

VOICES = {"train": ("m1", "m2", "m3", "m4", "m6", "f1", "f2", "f3"), "dev": ("m5", "f4"), "test": ("m7", "m8", "f5")}
CLIPS = {"train": 600, "dev": 60, "test": 170}
SENTENCES_IN_CLIP = 3
RATE = 16000
_PART_BY_DRAW = ("test",) * 6 + ("dev",) * 2 + ("train",) * 92
_UNIT_BY_MARK = {"?": Unit.QUESTION, ".": Unit.STATEMENT, "!": Unit.STATEMENT}
_YEARS = range(1100, 2000)  # read as hundreds
# Each is drawn from between its two bounds.
_WORDS_A_MINUTE, _PITCH, _SIGNAL_TO_NOISE = (150, 185), (35, 65), (15, 30)
_SENTENCE_PAUSE, _PHRASE_PAUSE = (0.15, 0.7), (0.05, 0.45)
_UNMARKED_BREAK_SHARE, _NO_PAUSE_SHARE = 0.04, 0.25
_EDGE_SILENCE = 0.2  # seconds
_GAIN = 0.7  # leaves room for the noise
_PLAIN_SENTENCE = re.compile(r"[A-ZÄÖÜ][A-Za-zÄÖÜäöüß, ]+[.?!]")


def spoken_form(line: str) -> str:
    """Numbers in words, and no marks but commas and the last one."""

    def number(match: re.Match[str]) -> str:
        value = int(match[0])
        return num2words(value, lang="de", to="year" if value in _YEARS else "cardinal")

    line = re.sub(r"(?<![\d.,])\d{1,6}(?![.,]\d|\d|\. )", number, re.sub(r'[„“"»«]', "", line.strip()))
    line = " ".join(re.sub(r"[:;]| –", ",", line).replace("-", " ").split())
    return line[:1].upper() + line[1:]


def as_transcript(name: str, sentences: list[str]) -> Transcript:
    text = [word for sentence in sentences for word in sentence.split()]
    su = np.array([_UNIT_BY_MARK.get(word[-1], Unit.NONE) for word in text], np.int8)
    return Transcript.from_words([word.strip(",.?!").lower() for word in text], recording=name, text=text, su=su)


def part_of(title: str) -> str:
    return _PART_BY_DRAW[zlib.crc32(title.encode()) % len(_PART_BY_DRAW)]


def _shuffled(paths: Iterable[Path]) -> list[Path]:
    """By a hash of the title backwards, which has nothing to do with the one that picks its part."""
    return sorted(paths, key=lambda path: (zlib.crc32(path.stem[::-1].encode()), path))


def prepare(text: Path, compounds: Path) -> Corpus:
    clips: dict[str, list[Transcript]] = {part: [] for part in CLIPS}
    articles, wikipedia = [], []
    for path in _shuffled(text.glob("*/*.txt")):
        part, lines = part_of(path.stem), [spoken_form(line) for line in read_lines(path)]
        sentences = [line for line in lines if _PLAIN_SENTENCE.fullmatch(line)]
        name = f"{zlib.crc32(path.stem.encode()):010}"
        if path.parent.name == "wiki":
            wikipedia += [line + "\n" for line in lines if line and part == "train"]
        elif len(sentences) > 2 * SENTENCES_IN_CLIP:
            first = len(sentences) // 2
            if len(clips[part]) < CLIPS[part]:
                clips[part].append(as_transcript(f"{part}-{name}", sentences[first : first + SENTENCES_IN_CLIP]))
                del sentences[first : first + SENTENCES_IN_CLIP]
            if part == "train":
                articles.append(as_transcript(f"article-{name}", sentences))
    files = {"compounds.tsv": read_text(compounds / "compounds.tsv"), "extra_text.txt": "".join(wikipedia)}
    return Corpus(
        [*clips["train"], *clips["dev"], *clips["test"], *articles], dev=["dev-*"], test=["test-*"], files=files
    )


def _spoken(phrase: str, settings: list[str]) -> Array:
    command = ["espeak-ng", *settings, "-z", "--stdout"]
    sound = subprocess.run(command, input=phrase.encode(), capture_output=True, check=True)
    samples, rate = soundfile.read(io.BytesIO(sound.stdout))
    return soxr.resample(np.trim_zeros(samples), rate, RATE)


def _silence(seconds: float) -> Array:
    return np.zeros(int(seconds * RATE))


def speak(clip: Transcript, voice: str, random: np.random.Generator, path: Path) -> None:
    """espeak-ng's pauses would give the sentences away, so sentences and some phrases are joined by random ones."""
    settings = ["-v", f"de+{voice}", "-s", str(random.integers(*_WORDS_A_MINUTE)), "-p", str(random.integers(*_PITCH))]
    sounds, phrase = [_silence(_EDGE_SILENCE)], []
    for word, ends_sentence in zip(clip.display, clip.boundaries):
        has_mark = ends_sentence or word.endswith(",")
        if not has_mark and random.random() >= _UNMARKED_BREAK_SHARE:
            phrase.append(word)
            continue
        sounds.append(_spoken(" ".join([*phrase, word if has_mark else f"{word},"]), settings))
        if random.random() >= _NO_PAUSE_SHARE:
            sounds.append(_silence(random.uniform(*(_SENTENCE_PAUSE if ends_sentence else _PHRASE_PAUSE))))
        phrase = []
    samples = np.concatenate([*sounds, _silence(_EDGE_SILENCE)])
    decibels = random.uniform(*_SIGNAL_TO_NOISE)
    noise = random.normal(0, samples.std() * 10 ** (-decibels / 20), len(samples))
    with write_bytes(path) as output:
        soundfile.write(output, _GAIN * (samples + noise), RATE, format="WAV")


def synthesise(corpus: Corpus, folder: Path) -> Corpus:
    if not shutil.which("espeak-ng"):
        raise ProsodyError("the German recipe makes its speech with espeak-ng; install it")
    reference = []
    for number, transcript in enumerate(corpus.reference):
        part, _ = transcript.recording.split("-")
        if voices := VOICES.get(part):
            path = folder / f"{transcript.recording}.wav"
            speak(transcript, voices[number % len(voices)], np.random.default_rng(number), path)
            transcript = replace(transcript, audio=AudioSource(str(path)))
        reference.append(transcript)
    return replace(corpus, reference=reference)
