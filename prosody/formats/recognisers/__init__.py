"""Recognisers' JSON. Each source has a module with `recognises(result)` and `passages(results, source)`."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from types import ModuleType
from typing import Any

from prosody.formats.json_documents import documents, live_documents
from prosody.formats.lhotse import supervisions
from prosody.formats.recognisers import (
    assemblyai,
    aws,
    azure,
    deepgram,
    google,
    nemo,
    openai_api,
    own,
    rev,
    sherpa_onnx,
    speechmatics,
    vosk,
    whisper,
    whisper_cpp,
    word_list,
)
from prosody.formats.recognisers.fields import Entry, Unreadable, failed
from prosody.formats.rows import Passage, Source, transcripts_of
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.transcripts.transcript import Transcript

# The first that recognises a result reads it, so those with the commonest keys come last.
_READERS = (
    own, nemo, whisper_cpp, sherpa_onnx, rev, speechmatics, deepgram, assemblyai, aws, azure, google, vosk,
    openai_api, word_list, whisper,
)  # fmt: skip


def _reader(result: Any) -> ModuleType:
    if not isinstance(result, dict):
        raise Unreadable("expected a recogniser's result, which is a JSON object; save it whole")
    for reader in _READERS:
        if reader.recognises(result):
            return reader
    if reason := result.get("error") or result.get("err_msg"):
        raise failed(reason.get("message", "error") if isinstance(reason, dict) else reason)
    keys = ", ".join(key[:30] for key in list(result)[:8]) or "none"
    raise Unreadable(
        f"not the JSON of Whisper or of another recogniser that is read (its keys: {keys}); "
        'write the words as [{"word": ..., "start": ..., "end": ...}], in seconds'
    )


def _passages(source: Source, numbered: Iterable[tuple[int, Any]]) -> Iterator[Passage]:
    line = 1

    def results() -> Iterator[Entry]:
        nonlocal line
        for line, result in numbered:  # noqa: B007 (the line is for errors)
            yield result

    try:
        for reader, group in groupby(results(), _reader):
            yield from reader.passages(group, source)
    except Unreadable as problem:
        raise at_line(source.name, line, str(problem)) from None


def _is_lhotse(result: Any) -> bool:
    return supervisions.is_record(result) and not nemo.recognises(result)


def passages(source: Source) -> Iterator[Passage]:
    numbered = live_documents(source)
    for line, result in numbered:
        if _is_lhotse(result):
            raise ProsodyError(f"{source.name} is a Lhotse manifest, which cannot be streamed; leave out --stream")
        yield from _passages(source, chain([(line, result)], numbered))


def read(source: Source) -> list[Transcript]:
    numbered = list(documents(source, source.lines))
    if any(_is_lhotse(result) for _, result in numbered[:1]):
        return supervisions.from_records(source, numbered)
    return transcripts_of(_passages(source, numbered))
