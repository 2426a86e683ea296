"""The report's data, and putting it into the page. Users' text travels only as JSON, and is shown as text nodes."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from prosody.features.table import group_of
from prosody.plumbing.arrays import Array
from prosody.plumbing.files import PathLike, write_text
from prosody.scoring.compare import Comparison, by_speaker
from prosody.scoring.metrics import Score, sweep
from prosody.transcripts.transcript import Transcript

_SPEAKERS, _FEATURES = 30, 15
_NOTHING, _SAID, _MISSED, _HIT = range(4)  # in the order of VERDICTS in page.js


@dataclass(frozen=True)
class Findings:
    """What the page says above the transcript. `curves` has each model's posteriors and the truth."""

    title: str
    models: dict[str, Score] = field(default_factory=dict)
    curves: dict[str, tuple[Array, Array]] = field(default_factory=dict)
    comparisons: Sequence[Comparison] = ()
    usage: dict[str, float] = field(default_factory=dict)
    note: str = ""


def _numbers(values: Array, digits: int) -> list[float | None]:
    return [None if value != value else value for value in values.astype(float).round(digits).tolist()]


def _curve(posteriors: Array, truth: Array) -> list[list[float]]:
    """Recall and precision at each threshold."""
    _, hits, false_alarms = sweep(np.nan_to_num(posteriors).round(3), truth)
    return np.column_stack([hits / max(truth.sum(), 1), hits / (hits + false_alarms)]).round(4).tolist()


def _verdicts(shown: Transcript, truth: Transcript | None) -> Array:
    """Without a reference, each boundary is only one that was said."""
    said = shown.boundaries
    if truth is None:
        return np.where(said, _SAID, _NOTHING)
    verdicts = np.select([said & truth.boundaries, truth.boundaries, said], [_HIT, _MISSED, _SAID], _NOTHING)
    return np.where(truth.is_scored, verdicts, _NOTHING)


def _channel(shown: Transcript, truth: Transcript | None) -> dict[str, Any]:
    marks = {
        name: values.astype(int).tolist() for name, values in (shown.annotations or {}).items() if values.dtype == bool
    }
    entry = {
        "name": f"{shown.recording}, channel {shown.channel}",
        "text": shown.display,
        "start": _numbers(shown.start, 2),
        "end": _numbers(shown.end, 2),
        "probability": _numbers(shown.boundaries if shown.su_prob is None else shown.su_prob, 2),
        "verdict": _verdicts(shown, truth).tolist(),
        "sentences": shown.spans(),
        "speakers": shown.speakers,
        "marks": marks,
    }
    if shown.audio is None:
        return entry
    from prosody.acoustics.check import placed_in_audio
    from prosody.acoustics.pitch import track_audio
    from prosody.report.media import media

    tracks = track_audio(shown.audio)
    heard = placed_in_audio(shown, tracks)
    heard_times = {"start": _numbers(heard.start, 2), "end": _numbers(heard.end, 2)}
    return entry | media(shown.audio, tracks) | {"heard": heard_times}


def write_report(
    path: PathLike, shown: Sequence[Transcript], truths: Sequence[Transcript] | None, findings: Findings
) -> None:
    groups: dict[str, float] = {}
    for name, share in findings.usage.items():
        groups[group_of(name)] = groups.get(group_of(name), 0) + share
    data = {
        "title": findings.title,
        "note": findings.note,
        "scored": truths is not None,
        "models": [(name, score.as_dict()) for name, score in findings.models.items()],
        "speakers": [(name, score.as_dict()) for name, score in by_speaker(findings.comparisons).items()][:_SPEAKERS],
        "curves": [(name, _curve(said, truth)) for name, (said, truth) in findings.curves.items() if len(truth)],
        "usage": list(findings.usage.items())[:_FEATURES],
        "groups": list(groups.items()),
        "channels": [_channel(*pair) for pair in zip_longest(shown, truths or [])],
    }
    page, style, script = (
        Path(__file__).with_name(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    content = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    write_text(path, page.format(style=style, script=script, digest=digest, data=content))
