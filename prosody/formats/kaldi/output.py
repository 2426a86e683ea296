"""Writing Kaldi data dirs that pass validate_data_dir.sh and extract-segments.

Kaldi's scripts allow `segments` no channel, so each channel is a recording of its own, whose audio is mono.
"""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from prosody.acoustics.audio import AudioInfo
from prosody.acoustics.pipes import absolute_path, decoding_command
from prosody.acoustics.wav_scp import KALDI_SIDES, NO_AUDIO, OWN_SIDES
from prosody.formats import ctm
from prosody.formats.output import decimal, field
from prosody.formats.utterances import AudioFacts, ClipLimits, TimedSentence, main_speaker, on_audio_clock, utterances
from prosody.plumbing import files
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.channels import audio_channels, channel_letter
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import token_of

_CHECKSUMS = ".prosody"
_REQUIRED = ("text", "segments", "utt2spk", "spk2utt", "wav.scp")
_SHORTEST = 0.15  # extract-segments skips what has under 0.1 s, and decoders differ a little on where audio ends
_RESERVED = re.compile(r"(?<![A-Za-z0-9_])(?:</?s>|#0)(?![A-Za-z0-9_])")
_LOOK_ALIKES = str.maketrans("<#", "＜＃")
_NOT_A_FILE_TO_KALDI = re.compile(r"(?:[\s|\]]|:[0-9]+)$")  # a command, a range or an offset

Tables = dict[str, list[str]]


class _Stream(NamedTuple):
    """A channel with Kaldi's recording id for it."""

    name: str
    transcript: Transcript
    audio_channel: int | None
    info: AudioInfo | None

    @property
    def duration(self) -> float | None:
        return self.info.frames / self.info.rate if self.info else None


def _allowed(text: str) -> str:
    """Without the symbols that Kaldi reserves, and without unprintable characters."""
    if not text.isprintable():
        text = "".join(character for character in text if unicodedata.category(character) not in ("Cc", "Cn"))
    return _RESERVED.sub(lambda found: found[0].translate(_LOOK_ALIKES), text)


def _distinct_ids(names: Iterable[str]) -> list[str]:
    """Ids for the names, where any that come out equal get a number. `!` is kept free to end a speaker's prefix."""
    wanted = [field(_allowed(field(name))).replace("!", "！") for name in names]
    taken, given, ids = set(wanted), Counter[str](), []
    for name in wanted:
        given[name] += 1
        unique = name
        if given[name] > 1:
            while (unique := f"{name}-{given[name]}") in taken:
                given[name] += 1
            taken.add(unique)
        ids.append(unique)
    return ids


def _streams(transcripts: Sequence[Transcript]) -> list[_Stream]:
    spoken = [pair for pair in zip(transcripts, audio_channels(transcripts)) if len(pair[0])]
    counts, facts = Counter(transcript.recording for transcript in transcripts), AudioFacts()
    names = _distinct_ids(t.recording if counts[t.recording] == 1 else "-".join(t.key) for t, _ in spoken)

    def info(audio: AudioSource | None) -> AudioInfo | None:
        return facts.of(audio) if audio and (audio.trusted or not audio.is_command) else None

    return [_Stream(name, t, channel, info(t.audio)) for name, (t, channel) in zip(names, spoken)]


def _is_16_bit_wav(path: str) -> bool:
    import soundfile

    try:
        found = soundfile.info(path)
    except soundfile.SoundFileError:
        return False
    return (found.format, found.subtype) == ("WAV", "PCM_16")


def _scp_entry(audio: AudioSource | None, info: AudioInfo | None) -> str:
    if audio is None:
        return NO_AUDIO
    if info and info.channels > 1:
        return f"{decoding_command(audio, audio.channels_of(info.channels))} |"
    if audio.is_command:
        return f"{audio.path.strip()} |"
    path = absolute_path(audio)
    return path if _is_16_bit_wav(path) and not _NOT_A_FILE_TO_KALDI.search(path) else f"{decoding_command(audio)} |"


def _recording_tables(streams: list[_Stream]) -> Tables:
    tables: Tables = defaultdict(list)
    for stream in streams:
        name, transcript, channel, info = stream
        recording, heard = field(transcript.recording), "all" if channel is None else channel
        tables["wav.scp"].append(f"{name} {_scp_entry(transcript.audio, info)}")
        tables[OWN_SIDES].append(f"{name} {recording} {field(transcript.channel)} {heard}")
        if stream.duration:
            tables["reco2dur"].append(f"{name} {decimal(stream.duration)}")
    sides = [f"{field(s.transcript.recording)} {channel_letter(s.audio_channel or 0)}" for s in streams]
    if len(set(sides)) == len(sides) and all(side.endswith((" A", " B")) for side in sides):  # Kaldi allows no others
        tables[KALDI_SIDES] = [f"{stream.name} {side}" for stream, side in zip(streams, sides)]
    if len(tables["reco2dur"]) < len(streams):
        del tables["reco2dur"]
    return tables


def _text(sentence: Transcript) -> str:
    words = (word for word in sentence.joined().split() if token_of(word) or not _RESERVED.search(word))
    return " ".join(_allowed(" ".join(words)).split())


def _utterance_tables(streams: list[_Stream], limits: ClipLimits) -> Tables:
    spoken: list[tuple[_Stream, TimedSentence]] = [
        (stream, utterance)
        for stream in streams
        for utterance in utterances(stream.transcript, "a Kaldi data dir", _SHORTEST, stream.duration, limits)
    ]
    labels = [main_speaker(utterance.sentence) or stream.name for stream, utterance in spoken]
    distinct = dict.fromkeys(labels)
    speaker_ids = dict(zip(distinct, _distinct_ids(distinct)))
    # Utterances sort as their speakers do if the speaker's prefix ends in a character below all that it has.
    separator = "+" if all(min(name) > "+" for name in speaker_ids.values()) else "!"
    tables: Tables = defaultdict(list)
    by_speaker: Tables = defaultdict(list)
    for label, (stream, (sentence, number, start, end)) in zip(labels, spoken):
        speaker = speaker_ids[label]
        name = speaker + separator + (f"{number:06}" if speaker == stream.name else f"{stream.name}-{number:06}")
        tables["text"].append(f"{name} {_text(sentence)}".rstrip())
        tables["segments"].append(f"{name} {stream.name} {decimal(start)} {decimal(end)}")
        tables["utt2spk"].append(f"{name} {speaker}")
        if sentence.language:
            tables["utt2lang"].append(f"{name} {field(sentence.language)}")
        by_speaker[speaker].append(name)
    tables["spk2utt"] = [" ".join([speaker, *sorted(names)]) for speaker, names in by_speaker.items()]
    if len(tables["utt2lang"]) < len(spoken):
        del tables["utt2lang"]
    return tables


def _checksum_line(name: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {name}".encode(errors="replace")


def _changed_by_user(folder: Path) -> Iterator[str]:
    # These files are no inputs, so they are read past `files`.
    written = (folder / _CHECKSUMS).read_bytes().splitlines()
    for entry in sorted(folder.iterdir()):
        if entry.name == _CHECKSUMS:
            continue
        if entry.name not in {line.decode(errors="replace").partition("  ")[2] for line in written}:
            yield f"{entry.name} added to it"
        elif entry.is_symlink() or not entry.is_file() or _checksum_line(entry.name, entry.read_bytes()) not in written:
            yield f"its file {entry.name} edited"


def _check_replaceable(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / _CHECKSUMS).is_file():
        raise ProsodyError(f"{folder} exists and was not written by prosody; name a new folder")
    if change := next(_changed_by_user(folder), None):
        raise ProsodyError(f"{folder} has had {change}; name a new folder")


def write_data_dir(transcripts: Sequence[Transcript], path: files.PathLike, limits: ClipLimits) -> None:
    """An utterance for each sentence. `text` has the display forms; `ctm` has the words as they came."""
    if str(path) == "-":
        raise ProsodyError("a Kaldi data dir is a folder; name it with -o")
    _check_replaceable(Path(path))
    transcripts = list(map(on_audio_clock, transcripts))
    streams = _streams(transcripts)
    tables = {**_recording_tables(streams), **_utterance_tables(streams, limits)}
    contents = dict.fromkeys(_REQUIRED, "") | {"ctm": "".join(ctm.write(transcripts))}
    contents |= {name: "".join(f"{line}\n" for line in sorted(lines)) for name, lines in tables.items() if lines}
    with files.write_folder(path) as partial:
        for name, text in contents.items():
            (partial / name).write_bytes(text.encode())
        checksums = (_checksum_line(name, text.encode()) + b"\n" for name, text in contents.items())
        (partial / _CHECKSUMS).write_bytes(b"".join(checksums))
