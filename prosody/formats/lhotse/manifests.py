"""A transcript as one Lhotse supervision, and back. It is plain JSON, so that Lhotse, which imports torch, is not
needed to apply a model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from prosody.formats.lent_times import spelling, with_times
from prosody.formats.lhotse.alignments import MalformedError, items_of, joined_pieces, phones_in_words, read_items
from prosody.formats.lhotse.recordings import ChannelIds, LhotseDict
from prosody.formats.utterances import main_speaker, spoken_by
from prosody.plumbing.errors import at_line
from prosody.transcripts.spacing import split_words
from prosody.transcripts.transcript import ALL_CHANNELS, Phones, Transcript

SHORTEST = 0.001  # Lhotse refuses a supervision without duration
_ARRAYS = {"su": np.int8, "su_prob": float, "scored": bool, "attached": bool}
_PIECE_ALIGNMENTS = ("symbol", "token", "tokens")


def supervision(
    transcript: Transcript, name: str, channel: ChannelIds, start: float, end: float, **notes: Any
) -> LhotseDict:
    """A supervision with the transcript's words. `custom` holds the columns that Lhotse has no place for."""
    alignment, columns = LhotseDict(), LhotseDict(channel=transcript.channel, **notes)
    if np.isnan([transcript.start, transcript.end]).all() and transcript.confidence is None:
        columns["words"] = transcript.words
    else:
        alignment["word"] = items_of(transcript.words, transcript.start, transcript.end, transcript.confidence)
        columns["no_start"] = np.flatnonzero(np.isnan(transcript.start)).tolist()
        columns["no_end"] = np.flatnonzero(np.isnan(transcript.end)).tolist()
    if (phones := transcript.phones) is not None:
        alignment["phone"] = items_of(phones.symbols, phones.start, phones.end)
        columns["phone_word"] = phones.word.tolist()
    for column in (*_ARRAYS, "text", "speakers", "audio_channel"):
        if (values := getattr(transcript, column)) is not None:
            columns[column] = values.tolist() if isinstance(values, np.ndarray) else values
    if transcript.annotations:
        columns["annotations"] = {key: values.tolist() for key, values in transcript.annotations.items()}
    record = {
        "id": name,
        "recording_id": transcript.recording,
        "start": round(start, 6),
        "duration": round(max(end - start, SHORTEST), 6),
        "channel": channel,
        "text": transcript.joined(),
        "language": transcript.language,
        "speaker": main_speaker(transcript),
        "custom": {"prosody": columns},
        "alignment": alignment or None,
    }
    return {key: value for key, value in record.items() if value is not None}


def json_line(record: LhotseDict) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"


@contextmanager
def reading_record(name: object, line: int) -> Iterator[None]:
    """Turn whatever is wrong with a record into an error that names its line."""
    try:
        yield
        return
    except MalformedError as malformed:
        problem = str(malformed)
    except KeyError as missing:
        problem = f"it lacks the field `{missing.args[0]}`"
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError):
        problem = "a field has the wrong type or length; check it with `lhotse validate`"
    raise at_line(name, line, f"not a Lhotse supervision or cut: {problem}")


def own_columns(record: LhotseDict) -> LhotseDict:
    """What we wrote into a supervision's `custom`; empty for those of others."""
    return (record.get("custom") or {}).get("prosody") or {}


def channels_of(record: LhotseDict) -> list[int]:
    given = record.get("channel", 0)
    channels = given if isinstance(given, list) else [given]
    if not channels or not all(isinstance(number, int) and number >= 0 for number in channels):
        raise MalformedError("a channel must be a number from 0 up, or a list of such")
    return channels


def _named_channel(record: LhotseDict) -> tuple[str, int]:
    """The channel's name, counted from 1, and its audio channel."""
    channels = channels_of(record)
    if len(channels) == 1:
        return str(channels[0] + 1), channels[0] if "channel" in record else ALL_CHANNELS
    is_all = channels == list(range(len(channels)))
    return "mix" if is_all else "+".join(str(number + 1) for number in channels), ALL_CHANNELS


def _ours(record: LhotseDict, columns: LhotseDict) -> Transcript:
    if "words" in columns:
        words, (start, end, scores) = list(map(str, columns["words"])), np.full((3, len(columns["words"])), np.nan)
    else:
        words, start, end, scores = read_items(record["alignment"]["word"])
    start[columns.get("no_start", [])] = end[columns.get("no_end", [])] = np.nan
    found: LhotseDict = {name: np.array(columns[name], dtype) for name, dtype in _ARRAYS.items() if name in columns}
    found |= {name: [str(value) for value in columns[name]] for name in ("text", "speakers") if name in columns}
    annotations = {name: np.array(values) for name, values in columns.get("annotations", {}).items()}
    if any(np.shape(values) != (len(words),) for values in (*found.values(), *annotations.values())):
        raise MalformedError("custom.prosody does not have a value for each word; remove it if the words were changed")
    if record.get("speaker") in found.get("speakers", []):  # `main_speaker` has left the name as it was
        found["corpus_speakers"] = frozenset([record["speaker"]])
    if "phone_word" in columns:
        symbols, phone_start, phone_end, _ = read_items(record["alignment"]["phone"])
        found["phones"] = Phones(symbols, np.array(columns["phone_word"], int), phone_start, phone_end)
    if "audio_channel" in columns:
        found["audio_channel"] = int(columns["audio_channel"])
    confidence = None if np.isnan(scores).all() else scores
    key = str(record["recording_id"]), str(columns["channel"])
    return Transcript(*key, words, start, end, confidence, annotations=annotations or None, **found)


def _theirs(record: LhotseDict) -> Transcript:
    recording, (channel, audio_channel) = str(record["recording_id"]), _named_channel(record)
    alignment, text = record.get("alignment") or {}, record.get("text") or ""
    aligned_words = alignment.get("word") or alignment.get("words")
    pieces = next(filter(None, map(alignment.get, _PIECE_ALIGNMENTS)), None)
    if not aligned_words and not pieces:
        # The supervision's own edges are a segmentation, so they are not taken for word times.
        split = split_words(text)
        attached = np.array([is_attached for _, is_attached in split], bool)
        transcript = Transcript.from_words([word for word, _ in split], None, None, recording, channel)
        return replace(transcript, attached=attached if attached.any() else None, audio_channel=audio_channel)
    words, start, end, scores = read_items(aligned_words) if aligned_words else joined_pieces(read_items(pieces))
    confidence = None if np.isnan(scores).all() else scores
    transcript = Transcript(recording, channel, words, start, end, confidence, audio_channel=audio_channel)
    if words and (phones := alignment.get("phone") or alignment.get("phones")):
        transcript = replace(transcript, phones=phones_in_words(phones, start, end))
    # Aligners write silence as a word without a symbol.
    transcript = transcript.take(np.flatnonzero([bool(word.strip()) for word in words]))
    written = Transcript.from_words(text)
    if len(written) and spelling(written) == spelling(transcript):
        shown = with_times(written, transcript)
        return replace(transcript, text=shown.text, attached=shown.attached)
    return replace(transcript, text=written.words) if len(written) == len(transcript) else transcript


def from_supervision(record: LhotseDict) -> Transcript:
    """The supervision's words, with their times as they stand in it."""
    columns = own_columns(record)
    transcript = _ours(record, columns) if columns else _theirs(record)
    if transcript.speakers is None and (speaker := record.get("speaker")) not in (None, ""):
        transcript = spoken_by(transcript, str(speaker))
    return replace(transcript, language=str(record["language"])) if record.get("language") else transcript
