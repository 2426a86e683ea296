"""Sentence units and punctuation for speech recogniser output.

import prosody
prosody.punctuate("thank you any questions")
transcripts = prosody.load_model().segment(prosody.read("talk.ctm"))
prosody.write(transcripts, "talk.srt")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from prosody.acoustics.pitch import track_samples as pitch
    from prosody.applying.model import Model, load_model
    from prosody.applying.punctuating import punctuate
    from prosody.applying.stream import Stream
    from prosody.compounds.model import load_compounds
    from prosody.events.annotate import load_events
    from prosody.formats import read, write
    from prosody.plumbing.errors import ProsodyError
    from prosody.scoring.compare import score
    from prosody.scoring.metrics import Score
    from prosody.training.adapting import adapt
    from prosody.transcripts.transcript import Sentence, Transcript, Unit

__all__ = [
    "Model", "ProsodyError", "Score", "Sentence", "Stream", "Transcript", "Unit",
    "adapt", "load_compounds", "load_events", "load_model", "pitch", "punctuate", "read", "score", "write",
]  # fmt: skip

# Imported on first use, so that a command loads only what it needs.
_HOMES = {
    "Model": "applying.model.Model",
    "ProsodyError": "plumbing.errors.ProsodyError",
    "Score": "scoring.metrics.Score",
    "Sentence": "transcripts.transcript.Sentence",
    "Stream": "applying.stream.Stream",
    "Transcript": "transcripts.transcript.Transcript",
    "Unit": "transcripts.transcript.Unit",
    "adapt": "training.adapting.adapt",
    "load_compounds": "compounds.model.load_compounds",
    "load_events": "events.annotate.load_events",
    "load_model": "applying.model.load_model",
    "pitch": "acoustics.pitch.track_samples",
    "punctuate": "applying.punctuating.punctuate",
    "read": "formats.read",
    "score": "scoring.compare.score",
    "write": "formats.write",
}


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]


if not TYPE_CHECKING:  # a type checker would let it excuse any misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'prosody' has no attribute {name!r}")
        module, _, attribute = _HOMES[name].rpartition(".")
        return getattr(import_module(f"prosody.{module}"), attribute)
