"""A compound model: a splitter and a joiner."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from prosody.compounds.joiner import Joiner, Method
from prosody.compounds.joint_features import pairs_in_context
from prosody.compounds.splitter import Splitter
from prosody.features.timing import gaps, run_numbers
from prosody.plumbing import model_folder
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.transcripts.transcript import Phones, Transcript
from prosody.transcripts.words import split_marks, token_of

MAX_PAUSE = 0.6  # seconds; no compound has a longer one inside
SPLITTER_FOLDER, JOINER_FOLDER = "parts/splitter", "parts/joiner"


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
        spans = zip(firsts.tolist(), lasts.tolist())
        return [words[first] if first == last else spelled(words[first : last + 1]) for first, last in spans]

    confidence, phones = transcript.confidence, transcript.phones
    return replace(
        transcript.take(lasts),
        words=glue(transcript.words),
        text=transcript.text and glue(transcript.text),
        start=transcript.start[firsts],
        confidence=None if confidence is None else np.fmin.reduceat(confidence, firsts),
        phones=phones and Phones(phones.symbols, run_numbers(~joined)[phones.word], phones.start, phones.end),
    )


def _may_join(transcript: Transcript, keys: list[str], pauses: Array) -> Array:
    """For each two neighbours."""
    speakers, shown = transcript.speakers or [""] * len(keys), transcript.display
    are_plain_words = [
        first.isalpha() and second.isalpha() and shown[at].isalpha() and shown[at + 1][:1].isalpha()
        for at, (first, second) in enumerate(pairwise(keys))
    ]
    same_speaker = [first == second for first, second in pairwise(speakers)]
    is_long_pause = pauses > MAX_PAUSE  # an unknown one is not
    return np.array(are_plain_words) & same_speaker & ~transcript.boundaries[:-1] & ~is_long_pause


def join(transcript: Transcript, joiner: Joiner, method: Method = "classifier", threshold: float = 0.0) -> Transcript:
    """Words are never joined across punctuation, a sentence end, a non-word or a change of speaker."""
    if len(transcript) < 2:
        return transcript
    keys, pauses = list(map(key_of, transcript.words)), gaps(transcript.start, transcript.end)[:-1]
    is_likely = joiner.log_odds(pairs_in_context(keys), pauses, method) > threshold
    return merged(transcript, np.append(is_likely & _may_join(transcript, keys, pauses), False))


class Compounds:
    """Get one from `load_compounds`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.card = folder, model_folder.read_card(folder)
        if self.card.get("job") != "compounds":
            raise ProsodyError(f"{folder} is not a model of compounds")

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter.load(self.folder / SPLITTER_FOLDER)

    @cached_property
    def joiner(self) -> Joiner:
        return Joiner.load(self.folder / JOINER_FOLDER)

    def split(self, words: Sequence[str]) -> list[list[str]]:
        """Each word's parts, which spell it."""
        return self.splitter.split(words)

    def join(self, transcript: Transcript) -> Transcript:
        """The transcript with the parts of compounds merged, in their words and their times."""
        return join(transcript, self.joiner)


def load_compounds(name: PathLike = "de") -> Compounds:
    return Compounds(model_folder.find(name if isinstance(name, str) else Path(name)))
