"""The scores above the transcript, as the page's script reads them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from prosody.features.table import group_of
from prosody.report.contents import System
from prosody.scoring.compare import Comparison, by_speaker, decisions, overall
from prosody.scoring.intervals import intervals
from prosody.scoring.metrics import Score, sweep
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import without_non_words

_FIGURES = ("words", "nist", "ber", "precision", "recall", "f")


def _figures(score: Score) -> dict[str, float]:
    return {name: round(getattr(score, name), 4) for name in _FIGURES}


def _speakers(comparisons: Sequence[Comparison]) -> list[tuple[str, dict[str, float]]]:
    return [(name, _figures(score)) for name, score in by_speaker(comparisons).items()]


def _curve(comparisons: Sequence[Comparison]) -> list[list[float]]:
    """Recall and precision at each threshold. A system without probabilities has no curve."""
    truth, _ = decisions(comparisons)
    if not len(truth) or all(c.hypothesis.su_prob is None for c in comparisons):
        return []
    posteriors = [
        (c.hypothesis.boundaries if c.hypothesis.su_prob is None else c.hypothesis.su_prob)[c.truth.is_scored]
        for c in comparisons
    ]
    _, hits, false_alarms = sweep(np.nan_to_num(np.concatenate(posteriors).astype(float)).round(3), truth)
    return np.column_stack([hits / max(truth.sum(), 1), hits / (hits + false_alarms)]).round(3).tolist()


def system_figures(system: System, truths: Sequence[Transcript | None]) -> dict[str, Any] | None:
    if system.comparisons is None:
        return None
    recordings: dict[str, list[Comparison]] = defaultdict(list)
    for channel, truth in zip(system.channels, truths):
        if truth:
            recordings[channel.recording].append(Comparison(truth, without_non_words(channel), truth))
    return {
        "overall": _figures(overall(system.comparisons)),
        "intervals": intervals(*decisions(system.comparisons)),
        "curve": _curve(system.comparisons),
        "speakers": _speakers(system.comparisons),
        "speakersByRecording": [(name, _speakers(own)) for name, own in recordings.items()],
        "unrecognised": system.unrecognised(),
    }


def usage_figures(usage: dict[str, float]) -> dict[str, Any]:
    groups: dict[str, float] = defaultdict(float)
    for name, share in usage.items():
        groups[group_of(name)] += share
    return {"features": list(usage.items()), "groups": list(groups.items())}
