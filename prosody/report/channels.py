"""A channel's words, and a system's decisions on them, as the page's script reads them."""

from typing import Any

import numpy as np

from prosody import languages
from prosody.formats.output import audio_channel_name
from prosody.languages.identify import language_code
from prosody.plumbing.arrays import Array
from prosody.transcripts.spacing import attached_by_script, has_unspaced
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import spoken_rows, token_of, units_from_marks

_GOES_ON, _ENDS, _UNSCORED = range(3)  # as TRUTH in draft.js
_PER_MILLE = 1000


def rounded(values: Array, digits: int) -> list[float | None]:
    return [None if value != value else value for value in values.astype(float).round(digits).tolist()]


def _digits(values: Array) -> str:
    return (values.astype(np.uint8) + ord("0")).tobytes().decode()


def shown_rows(channel: Transcript) -> Array:
    """All but the silences and loose marks, which are neither spoken nor written."""
    return np.flatnonzero([bool(text.strip() or token_of(word)) for word, text in zip(channel.words, channel.display)])


def _units(channel: Transcript, rows: Array) -> Array:
    """A unit that ends at a silence ends at the word before it."""
    units = np.where(channel.units == Unit.UNTYPED, Unit.STATEMENT, channel.units)
    return np.maximum.reduceat(units, rows)


def _truth(shown: Transcript, units: Array, truth: Transcript) -> Array:
    """`truth` has the real words only. Where a sentence ends at a tag, as in `we met [noise].`, that is judged."""
    rows, judged = spoken_rows(shown.words), np.full(len(shown), _UNSCORED)
    last_end = np.maximum.reduceat(np.where(units > 0, np.arange(len(shown)), 0), rows)
    judged[np.maximum(rows, last_end)] = np.where(
        truth.is_scored, np.where(truth.boundaries, _ENDS, _GOES_ON), _UNSCORED
    )
    return judged


def _attached(shown: Transcript) -> list[int]:
    if shown.attached is not None:
        return np.flatnonzero(shown.attached).tolist()
    text = shown.display
    if not has_unspaced("".join(text)):
        return []
    return [at for at in range(1, len(text)) if attached_by_script(text[at - 1], text[at])]


def language_of(channel: Transcript) -> str:
    return language_code(channel.language) or languages.DEFAULT


def language_entry(code: str) -> dict[str, list[str]]:
    rules = languages.language(code)
    return {
        "abbreviations": sorted(rules.titles | rules.leading | rules.abbreviations),
        "spellings": sorted(rules.spellings.values()),
    }


def channel_entry(channel: Transcript, rows: Array, truth: Transcript | None) -> dict[str, Any]:
    """`punctuated` has the units that `text` shows by its marks. The flags list the words that have them."""
    shown, units = channel.take(rows), _units(channel, rows)
    annotations = shown.annotations or {}
    is_punctuated = units_from_marks(shown.text or [], shown.language).any()
    return {
        "recording": shown.recording,
        "name": shown.channel,
        "audioChannel": audio_channel_name(shown),
        "language": language_of(shown),
        "words": shown.words,
        "text": [" ".join(text.split()) for text in shown.display],
        "punctuated": _digits(units * is_punctuated),
        "start": rounded(shown.start, 6),
        "end": rounded(shown.end, 6),
        "speakers": shown.speakers,
        "attached": _attached(shown),
        "namesSpacing": shown.attached is not None,
        "flags": {name: np.flatnonzero(own).tolist() for name, own in annotations.items() if own.dtype == bool},
        "mdeSymbols": annotations["mde_symbol"].tolist() if "mde_symbol" in annotations else None,
        "truth": _digits(_truth(shown, units, truth)) if truth else None,
    }


def decisions_entry(channel: Transcript, rows: Array) -> dict[str, Any]:
    entry: dict[str, Any] = {"units": _digits(_units(channel, rows)), "perMille": None}
    if channel.su_prob is not None:
        probabilities = (channel.su_prob[rows] * _PER_MILLE).tolist()
        entry["perMille"] = [round(value) if value == value else None for value in probabilities]
    return entry
