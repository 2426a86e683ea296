"""A transcript as one Lhotse supervision or cut, and back. Manifests are plain JSON, so Lhotse (which imports torch)
is needed only to validate them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from prosody.formats.lent_times import spelling, with_times
from prosody.formats.lhotse.alignments import MalformedError, items_of, joined_pieces, phones_in_words, read_items
from prosody.formats.lhotse.recordings import Channel, Record, audio_of, recording_record
from prosody.formats.utterances import CorpusSpeaker, main_speaker
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import PathLike, read_lines, write_bytes
from prosody.transcripts.spacing import split_words
from prosody.transcripts.transcript import ALL_CHANNELS, Phones, Transcript

SHORTEST = 0.001  # Lhotse refuses a supervision without duration
_ARRAYS = {"su": np.int8, "su_prob": float, "scored": bool, "attached": bool}
_PIECE_ALIGNMENTS = ("symbol", "token", "tokens")


def supervision(transcript: Transcript, name: str, channel: Channel, start: float, end: float, **notes: Any) -> Record:
    """A supervision with the transcript's words. `custom` holds the columns that Lhotse has no place for."""
    alignment = {"word": items_of(transcript.words, transcript.start, transcript.end, transcript.confidence)}
    columns: Record = {
        "channel": transcript.channel,
        "no_start": np.flatnonzero(np.isnan(transcript.start)).tolist(),
        "no_end": np.flatnonzero(np.isnan(transcript.end)).tolist(),
        **notes,
    }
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
        "alignment": alignment,
    }
    return {key: value for key, value in record.items() if value is not None}


def cut(transcript: Transcript) -> Record:
    """A whole channel as one cut with one supervision."""
    name = f"{transcript.recording}-{transcript.channel}"
    recording, (channel,) = recording_record([transcript])
    _, last_time = transcript.time_span(0, len(transcript)) or (0, 0)
    duration = recording["duration"] if recording else max(last_time, SHORTEST)
    whole = supervision(transcript, name, channel, 0, duration)
    if len(set(transcript.speakers or [])) > 1:
        whole.pop("speaker", None)
    kind = "MultiCut" if isinstance(channel, list) else "MonoCut"
    record = {"id": name, "start": 0, "channel": channel, "type": kind, "duration": duration, "supervisions": [whole]}
    return {**record, "recording": recording} if recording else record


def json_line(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"


def write_cuts(path: PathLike, transcripts: Iterable[Transcript]) -> None:
    with write_bytes(path) as stream:
        for transcript in transcripts:
            stream.write(json_line(cut(transcript)).encode())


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


def own_columns(record: Record) -> Record:
    """What we wrote into a supervision's `custom`; empty for those of others."""
    return (record.get("custom") or {}).get("prosody") or {}


def channels_of(record: Record) -> list[int]:
    given = record.get("channel", 0)
    channels = given if isinstance(given, list) else [given]
    if not channels or not all(isinstance(number, int) and number >= 0 for number in channels):
        raise MalformedError("a channel must be a number from 0 up, or a list of such")
    return channels


def _named_channel(record: Record) -> tuple[str, int]:
    """The channel's name, counted from 1, and its audio channel."""
    channels = channels_of(record)
    if len(channels) == 1:
        return str(channels[0] + 1), channels[0] if "channel" in record else ALL_CHANNELS
    is_all = channels == list(range(len(channels)))
    return "mix" if is_all else "+".join(str(number + 1) for number in channels), ALL_CHANNELS


def _ours(record: Record, columns: Record) -> Transcript:
    alignment = record["alignment"]
    words, start, end, scores = read_items(alignment["word"])
    start[columns.get("no_start", [])] = end[columns.get("no_end", [])] = np.nan
    found: Record = {name: np.array(columns[name], dtype) for name, dtype in _ARRAYS.items() if name in columns}
    found |= {name: [str(value) for value in columns[name]] for name in ("text", "speakers") if name in columns}
    annotations = {name: np.array(values) for name, values in columns.get("annotations", {}).items()}
    if any(np.shape(values) != (len(words),) for values in (*found.values(), *annotations.values())):
        raise MalformedError("custom.prosody does not have a value for each word; remove it if the words were changed")
    if "speakers" in found:
        known = record.get("speaker")
        found["speakers"] = [CorpusSpeaker(name) if name == known else name for name in found["speakers"]]
    if "phone_word" in columns:
        symbols, phone_start, phone_end, _ = read_items(alignment["phone"])
        found["phones"] = Phones(symbols, np.array(columns["phone_word"], int), phone_start, phone_end)
    if "audio_channel" in columns:
        found["audio_channel"] = int(columns["audio_channel"])
    confidence = None if np.isnan(scores).all() else scores
    key = str(record["recording_id"]), str(columns["channel"])
    return Transcript(*key, words, start, end, confidence, annotations=annotations or None, **found)


def _theirs(record: Record) -> Transcript:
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


def from_supervision(record: Record) -> Transcript:
    """The supervision's words, with their times as they stand in it."""
    columns = own_columns(record)
    transcript = _ours(record, columns) if columns else _theirs(record)
    if transcript.speakers is None and (speaker := record.get("speaker")) not in (None, ""):
        transcript = replace(transcript, speakers=[CorpusSpeaker(speaker)] * len(transcript))
    return replace(transcript, language=str(record["language"])) if record.get("language") else transcript


def read_cuts(path: PathLike) -> list[Transcript]:
    """Read what `write_cuts` wrote."""
    transcripts = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            record = json.loads(line)
        except ValueError:
            raise at_line(path, number, "not a Lhotse cut; run its stage again") from None
        with reading_record(path, number):
            for part in record["supervisions"]:
                recording = record.get("recording")
                audio = recording and audio_of(recording, channels_of(part), Path(path).parent, allow_pipes=True)
                transcripts.append(replace(from_supervision(part), audio=audio))
    return transcripts
