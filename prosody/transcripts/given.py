"""Transcripts as callers of the API give them: one, or several."""

from collections.abc import Iterable

from prosody.plumbing.arguments import wrong_type
from prosody.transcripts.transcript import Transcript

Transcripts = Transcript | Iterable[Transcript]


def listed(given: Transcripts, name: str = "transcripts") -> list[Transcript]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str | dict)
    items: list = list(given) if is_several else [given]  # type: ignore[arg-type]
    if strays := [item for item in items if not isinstance(item, Transcript)]:
        raise wrong_type(name, "what prosody.read or Transcript.from_words gives", strays[0])
    return items
