"""What writers share: numbers, ids, input order, and times for words that have none."""

from collections.abc import Iterator, Sequence

import numpy as np

from prosody.languages.identify import detect_language, language_code
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.channels import channel_number
from prosody.transcripts.transcript import ALL_CHANNELS, Transcript, by_recording
from prosody.transcripts.words import token_of

ALL_CHANNELS_NAME = "all"
_SECONDS_PER_WORD = 0.3
_LONGEST_GUESSED_WORD = 3 * _SECONDS_PER_WORD
_OPTIONAL_DECIMALS = 4


def decimal(value: float, unknown: str = "") -> str:
    """Two to six decimals, as few as give the value."""
    if value != value:
        return unknown
    text = f"{value:.6f}"
    return text[:-_OPTIONAL_DECIMALS] + text[-_OPTIONAL_DECIMALS:].rstrip("0")


def field(text: str) -> str:
    """Text as one field of a line that is split at white space."""
    return "_".join(text.split()) or "_"


def audio_channel_name(transcript: Transcript) -> str:
    """`all`, or a number counted from 0. It is empty where the channel's own name tells as much."""
    if transcript.audio_channel == ALL_CHANNELS:
        return "" if channel_number(transcript.channel) is None else ALL_CHANNELS_NAME
    return (
        "" if transcript.audio_channel in (None, channel_number(transcript.channel)) else str(transcript.audio_channel)
    )


def in_input_order(transcripts: Sequence[Transcript], lines: Sequence[list[str]]) -> Iterator[str]:
    """Each transcript's lines, one per word, interleaved as their words were in the input."""
    flat = [line for channel in lines for line in channel]
    positions = [t.position for t in transcripts if t.position is not None]
    if len(positions) == len(transcripts) and flat:
        position = np.concatenate(positions)
        order = np.argsort(position)
        if np.diff(position[order]).all():  # else they come from several files
            return (flat[row] for row in order.tolist())
    return iter(flat)


def filled_times(transcript: Transcript, purpose: str) -> tuple[Array, Array]:
    """Times for every word. Unknown ones are spread between their neighbours, or follow on from them."""
    start, end = transcript.start, transcript.end
    if not len(transcript):
        return start, end
    end = np.where(np.isnan(end), np.fmin(np.append(start[1:], np.nan), start + _LONGEST_GUESSED_WORD), end)
    edges = np.column_stack([start, np.where(np.isnan(start) & np.isnan(transcript.end), np.nan, end)]).ravel()
    known = np.flatnonzero(~np.isnan(edges))
    if not len(known):
        raise ProsodyError(f"{purpose} needs word times, and {transcript.recording} has none; write text or TSV")
    place = np.arange(len(edges))
    beyond = np.minimum(place - known[0], 0) + np.maximum(place - known[-1], 0)
    guessed = np.maximum(np.interp(place, known, edges[known]) + beyond * _SECONDS_PER_WORD / 2, 0)
    edges = np.where(np.isnan(edges), guessed, edges)
    return edges[::2], edges[1::2]


def language_of(transcripts: Sequence[Transcript], given: str | None = None) -> str | None:
    """The given one, else the first that a transcript names, else that of the words."""
    named = filter(None, map(language_code, [given, *(transcript.language for transcript in transcripts)]))
    return next(named, None) or detect_language([token_of(word) for own in transcripts for word in own.words])


def one_recording(transcripts: Sequence[Transcript], purpose: str) -> None:
    if (count := len(by_recording(transcripts))) > 1:
        raise ProsodyError(f"{purpose} holds one recording, not {count}; give -o a folder, as in -o out/")
