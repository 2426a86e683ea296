"""Writing a transcript for reading: all channels in time order, in paragraphs with their speakers and times."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from prosody.formats.clock import clock_text
from prosody.formats.output import filled_times
from prosody.plumbing.logistic import logit, sigmoid
from prosody.text.limits import best_cuts
from prosody.text.shown import Shown, Voice, running_text, shown_words, utterances, voice_name
from prosody.transcripts.spacing import join_words
from prosody.transcripts.transcript import Transcript, by_recording

_LONGEST_PARAGRAPH = 800  # characters, unless one sentence has more
# The log-odds of a paragraph's end: a base, and a share each of the sentence end's log-odds and the pause's seconds.
_BASE, _FOR_CERTAINTY, _FOR_A_PAUSE = -7.0, 0.4, 2.0
_LONGEST_PAUSE = 2.0
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARKUP = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#=]))")  # where a list, a heading or a rule would start

_Utterance = list[Shown]


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _paragraphs(turn: list[_Utterance]) -> list[list[_Utterance]]:
    pauses = np.array([*(after[0].start - before[-1].end for before, after in pairwise(turn)), 0])
    certainty = logit(np.array([utterance[-1].probability for utterance in turn]))
    strength = _FOR_CERTAINTY * np.nan_to_num(certainty) + _FOR_A_PAUSE * np.nan_to_num(pauses).clip(0, _LONGEST_PAUSE)
    unknown = np.full(len(turn), np.nan)
    cuts = best_cuts(
        sigmoid(_BASE + strength), list(map(running_text, turn)), (unknown, unknown), None, _LONGEST_PARAGRAPH
    )
    return [turn[first:stop] for first, stop in pairwise([0, *cuts, len(turn)])]


def _utterances(transcript: Transcript) -> Iterator[_Utterance]:
    times = filled_times(transcript, "Markdown") if transcript.has_times else (transcript.start, transcript.end)
    return utterances(shown_words(transcript, *times))


class Writer:
    """Takes one recording's transcripts, whole or a sentence at a time, and gives the paragraphs that are final."""

    def __init__(self) -> None:
        self._pending: list[_Utterance] = []
        self._voices: set[Voice] = set()
        self._last_voice: Voice | None = None

    def _take(self, transcripts: Sequence[Transcript]) -> list[list[_Utterance]]:
        added = [utterance for transcript in transcripts for utterance in _utterances(transcript)]
        if len(transcripts) > 1:
            added.sort(key=lambda utterance: np.nan_to_num(utterance[0].start, nan=np.inf))
        self._voices |= {utterance[0].voice for utterance in added}
        turns = groupby([*self._pending, *added], lambda utterance: utterance[0].voice)
        return [paragraph for _, turn in turns for paragraph in _paragraphs(list(turn))]

    def add(self, transcripts: Sequence[Transcript]) -> str:
        *final, self._pending = self._take(transcripts) or [[]]
        return "".join(map(self._written, final))

    def finish(self) -> str:
        return self._written(self._pending) if self._pending else ""

    def _written(self, paragraph: list[_Utterance]) -> str:
        first = paragraph[0][0]
        name = _as_text(voice_name(first.voice, self._voices)) if first.voice != self._last_voice else ""
        time = "" if np.isnan(first.start) else f"({clock_text(int(max(first.start, 0)))})"
        label = " ".join(filter(None, [name and f"**{name}**", time]))
        text = _as_text(join_words(list(map(running_text, paragraph))))
        separator, self._last_voice = "\n" if self._last_voice else "", first.voice
        if not label:
            return separator + _BLOCK_MARKUP.sub(r"\1\\", text) + "\n"
        return f"{separator}{label}{':' if name else ''} {text}\n"


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    """Of several recordings, each has a heading."""
    recordings = by_recording(transcripts)
    for number, (recording, channels) in enumerate(recordings.items()):
        if len(recordings) > 1:
            yield "\n" * bool(number) + "# " + _as_text(recording).replace("#", "\\#") + "\n\n"
        writer = Writer()
        yield writer.add(channels) + writer.finish()
