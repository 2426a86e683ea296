"""A compound model: a splitter and a joiner."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from prosody.compounds.joiner import Joiner, windows
from prosody.compounds.splitter import Splitter
from prosody.features.timing import gaps, run_numbers
from prosody.plumbing import model_folder
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.transcripts.transcript import Phones, Transcript
from prosody.transcripts.words import split_marks, token_of

MAX_PAUSE = 0.6  # seconds; no compound has a longer one inside


def key_of(word: str) -> str:
    """As a token, but with ß kept, so that joined parts spell the word."""
    return split_marks(word)[0].lower() if token_of(word) else ""


def spelled(parts: Sequence[str]) -> str:
    """The parts as one word: Haus Tür gives Haustür, and HAUS TÜR gives HAUSTÜR."""
    rest = [
        part if part.isupper() or before.endswith("-") else part[:1].lower() + part[1:]
        for before, part in zip(parts, parts[1:])
    ]
    is_noun = parts[-1].istitle() and parts[0].islower()
    return "".join([parts[0].capitalize() if is_noun else parts[0], *rest])


def merged(transcript: Transcript, joined: Array) -> Transcript:
    """Merge each word marked in `joined` with the next. A compound has the lowest confidence of its parts."""
    if not joined.any():
        return transcript
    lasts = np.flatnonzero(~joined)
    firsts = np.append(0, lasts[:-1] + 1)

    def glue(words: list[str]) -> list[str]:
        return [words[a] if a == b else spelled(words[a : b + 1]) for a, b in zip(firsts.tolist(), lasts.tolist())]

    confidence, phones = transcript.confidence, transcript.phones
    return replace(
        transcript.take(lasts),
        words=glue(transcript.words),
        text=transcript.text and glue(transcript.text),
        start=transcript.start[firsts],
        confidence=None if confidence is None else np.fmin.reduceat(confidence, firsts),
        phones=phones and Phones(phones.symbols, run_numbers(~joined)[phones.word], phones.start, phones.end),
    )


def join(transcript: Transcript, joiner: Joiner, method: str = "classifier", threshold: float = 0.0) -> Transcript:
    """Words are never joined across punctuation, a sentence end, a non-word or a change of speaker."""
    if len(transcript) < 2:
        return transcript
    keys, pauses = list(map(key_of, transcript.words)), gaps(transcript.start, transcript.end)[:-1]
    speakers, shown = transcript.speakers or [""] * len(keys), transcript.display
    allowed = [
        a.isalpha()
        and b.isalpha()
        and shown[at].isalpha()
        and shown[at + 1][:1].isalpha()
        and speakers[at] == speakers[at + 1]
        for at, (a, b) in enumerate(zip(keys, keys[1:]))
    ]
    likely = joiner.log_odds(windows(keys), pauses, method) > threshold
    return merged(transcript, np.append(likely & allowed & ~transcript.boundaries[:-1] & ~(pauses > MAX_PAUSE), False))


class Compounds:
    """Get one from `load_compounds`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.card = folder, model_folder.read_card(folder)
        if self.card.get("job") != "compounds":
            raise ProsodyError(f"{folder} is not a model of compounds")

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter.load(self.folder / "parts/splitter")

    @cached_property
    def joiner(self) -> Joiner:
        return Joiner.load(self.folder / "parts/joiner")

    def split(self, words: Sequence[str]) -> list[list[str]]:
        """Each word's parts, which spell it."""
        return self.splitter.split(words)

    def join(self, transcript: Transcript) -> Transcript:
        """The transcript with the parts of compounds merged, in their words and their times."""
        return join(transcript, self.joiner)


def load_compounds(name: PathLike = "de") -> Compounds:
    return Compounds(model_folder.find(name if isinstance(name, str) else Path(name)))
