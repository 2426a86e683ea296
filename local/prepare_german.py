"""German encyclopedia articles as text, and some of their sentences spoken by espeak-ng, with noise.

Articles are split by their titles, so a topic is on one side in both encyclopedias. Each part has voices of its own.
"""

import io
import re
import shutil
import subprocess
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import soxr
from num2words import num2words

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_lines, read_text, write_bytes
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript, Unit

VOICES = {"train": ("m1", "m2", "m3", "m4", "m6", "f1", "f2", "f3"), "dev": ("m5", "f4"), "test": ("m7", "m8", "f5")}
CLIPS = {"train": 600, "dev": 60, "test": 170}
SENTENCES_IN_CLIP = 3
RATE = 16000
_PLAIN_SENTENCE = re.compile(r"[A-ZÄÖÜ][A-Za-zÄÖÜäöüß, ]+[.?!]")


def spoken_form(line: str) -> str:
    """Numbers in words, and no marks but commas and the last one."""

    def number(match: re.Match[str]) -> str:
        value = int(match[0])
        return num2words(value, lang="de", to="year" if 1100 <= value < 2000 else "cardinal")

    line = re.sub(r"(?<![\d.,])\d{1,6}(?![.,]\d|\d|\. )", number, re.sub(r'[„“"»«]', "", line.strip()))
    line = " ".join(re.sub(r"[:;]| –", ",", line).replace("-", " ").split())
    return line[:1].upper() + line[1:]


def as_transcript(name: str, sentences: list[str]) -> Transcript:
    text = [word for sentence in sentences for word in sentence.split()]
    su = np.array([Unit.QUESTION if word[-1] == "?" else word[-1] in ".!" for word in text], np.int8)
    return Transcript.from_words([word.strip(",.?!").lower() for word in text], recording=name, text=text, su=su)


def part_of(title: str) -> str:
    draw = zlib.crc32(title.encode()) % 100
    return "test" if draw < 6 else "dev" if draw < 8 else "train"


def prepare(text: Path, compounds: Path) -> Corpus:
    clips: dict[str, list[Transcript]] = {part: [] for part in CLIPS}
    articles, wikipedia = [], []
    for path in sorted(text.glob("*/*.txt"), key=lambda path: (zlib.crc32(path.stem[::-1].encode()), path)):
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
            articles += [as_transcript(f"article-{name}", sentences)] * (part == "train")
    files = {"compounds.tsv": read_text(compounds / "compounds.tsv"), "extra_text.txt": "".join(wikipedia)}
    return Corpus(
        [*clips["train"], *clips["dev"], *clips["test"], *articles], dev=["dev-*"], test=["test-*"], files=files
    )


def speak(clip: Transcript, voice: str, random: np.random.Generator, path: Path) -> None:
    """espeak-ng's pauses would give the sentences away, so sentences and some phrases are joined by random ones."""
    settings = ["-v", f"de+{voice}", "-s", str(random.integers(150, 185)), "-p", str(random.integers(35, 65))]
    parts, phrase = [np.zeros(RATE // 5)], []
    for word, ends in zip(clip.display, clip.boundaries):
        phrase.append(word)
        if ends or word.endswith(",") or random.random() < 0.04:
            said = " ".join(phrase) + ("" if ends or word.endswith(",") else ",")
            sound = subprocess.run(
                ["espeak-ng", *settings, "-z", "--stdout"], input=said.encode(), capture_output=True, check=True
            )
            samples, rate = soundfile.read(io.BytesIO(sound.stdout))
            pause = 0 if random.random() < 0.25 else random.uniform(0.15, 0.7) if ends else random.uniform(0.05, 0.45)
            parts, phrase = (
                [*parts, soxr.resample(np.trim_zeros(samples), rate, RATE), np.zeros(int(pause * RATE))],
                [],
            )
    samples = np.concatenate([*parts, np.zeros(RATE // 5)])
    noise = random.normal(0, samples.std() * 10 ** (-random.uniform(15, 30) / 20), len(samples))
    with write_bytes(path) as output:
        soundfile.write(output, 0.7 * (samples + noise), RATE, format="WAV")


def synthesise(corpus: Corpus, folder: Path) -> Corpus:
    if not shutil.which("espeak-ng"):
        raise ProsodyError("the German recipe makes its speech with espeak-ng; install it")
    reference = []
    for number, transcript in enumerate(corpus.reference):
        if voices := VOICES.get(transcript.recording.split("-")[0]):
            path = folder / f"{transcript.recording}.wav"
            speak(transcript, voices[number % len(voices)], np.random.default_rng(number), path)
            transcript = replace(transcript, audio=AudioSource(str(path)))
        reference.append(transcript)
    return replace(corpus, reference=reference)
