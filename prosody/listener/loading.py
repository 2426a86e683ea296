"""Getting a listener, which needs packages that the rest does not."""

import os
from functools import cache
from typing import Protocol

from prosody.listener.evidence import Heard
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.transcripts.transcript import Transcript

DEFAULT = "openai/whisper-tiny"


class Listener(Protocol):
    def hear(self, shown: Transcript, language: str) -> Heard: ...


@cache
def _load(name: str) -> Listener:
    try:
        from prosody.listener.whisper import WhisperListener
    except ModuleNotFoundError as missing:
        raise ProsodyError(f"listening needs {missing.name}; install prosody with its extra `listen`") from None
    return WhisperListener(name)


def load_listener(given: bool | PathLike | None) -> Listener | None:
    """`given` is whether to listen, or a Whisper model's name on the hub, or its folder."""
    if not given:
        return None
    return _load(DEFAULT if given is True else os.fspath(given))
