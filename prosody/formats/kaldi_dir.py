"""Kaldi data dirs: text, segments, utt2spk, wav.scp, and a ctm for word times."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from prosody import files
from prosody.acoustics.sources import read_wav_scp
from prosody.channels import channel_number
from prosody.errors import ProsodyError, at_line
from prosody.formats import ctm
from prosody.formats.output import decimal, field, sentence_times
from prosody.formats.rows import Source, join_segments
from prosody.formats.segments import read_segments
from prosody.scoring.pairing import pair_channels
from prosody.transcript import AudioSource, Transcript, by_recording
from prosody.words import token_of

_FILES = ("text", "segments", "utt2spk", "spk2utt", "wav.scp", "ctm")


def _table(path: Path) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for number, (key, *values) in Source(path, files.read_lines(path) if path.exists() else []).fields():
        if key in table:
            raise at_line(path, number, f"{key} is listed twice; run utils/fix_data_dir.sh")
        table[key] = values
    return table


def _from_text(folder: Path) -> list[Transcript]:
    segments = read_segments(folder / "segments") if (folder / "segments").exists() else None
    speakers, parts = _table(folder / "utt2spk"), []
    for utterance, words in _table(folder / "text").items():
        if segments is not None and utterance not in segments:
            raise ProsodyError(f"{folder / 'segments'} lacks the utterance {utterance}; run utils/fix_data_dir.sh")
        recording, start, channel = segments[utterance] if segments else (utterance, 0.0, None)
        speaker = [name for name in speakers.get(utterance, [])[:1] if name != utterance]  # else it is no speaker
        parts.append(
            (
                start,
                Transcript.from_words(
                    words, None, None, recording, channel or "1", speakers=speaker * len(words) or None
                ),
            )
        )
    return join_segments(parts)


def _with_times(written: Transcript, timed: Transcript | None) -> Transcript:
    """A ctm lends its times if it has the same words, and is otherwise some recogniser's own business."""
    if timed is None or list(filter(None, map(token_of, written.words))) != list(
        filter(None, map(token_of, timed.words))
    ):
        return written
    shown = iter(row for row, word in enumerate(written.words) if token_of(word))
    rows = [next(shown) if token_of(word) else None for word in timed.words]
    text = [word if row is None else written.words[row] for word, row in zip(timed.words, rows)]
    speakers = written.speakers and ["" if row is None else written.speakers[row] for row in rows]
    return replace(timed, text=text, speakers=speakers, position=None)


def read(source: Source) -> list[Transcript]:
    folder = Path(source.path)
    if not (folder / "text").exists() and not (folder / "ctm").exists():
        raise ProsodyError(f"{folder} has no `text` or `ctm` file, so it is not a Kaldi data dir with words")
    timed = ctm.read(Source(folder / "ctm", files.read_lines(folder / "ctm"))) if (folder / "ctm").exists() else []
    if (folder / "text").exists():
        timed = [_with_times(*pair) for pair in pair_channels(_from_text(folder), timed)]
    if not (folder / "wav.scp").exists():
        return timed
    audio = read_wav_scp(folder / "wav.scp", source.allow_pipes)
    found = [audio.get(transcript.recording) for transcript in timed]
    return [replace(t, audio=a and a._replace(channel=channel_number(t.channel))) for t, a in zip(timed, found)]


def _scp_entry(audio: AudioSource) -> str:
    if audio.is_command:
        return f"{audio.path.strip()} |"
    path = os.path.abspath(audio.path)
    if "\n" in path or path.rstrip().endswith("|"):  # Kaldi would run it
        raise ProsodyError(f"the audio path {shlex.quote(path)} cannot stand in a wav.scp; rename the file")
    return path


def write_folder(transcripts: Sequence[Transcript], path: files.PathLike) -> None:
    """An utterance for each sentence. `text` has the display forms; `ctm` has the words as they came."""
    folder = Path(path)
    if str(path) == "-":
        raise ProsodyError("a Kaldi data dir is a folder; name it with -o")
    if folder.exists() and (not folder.is_dir() or (any(folder.iterdir()) and not (folder / ".prosody").exists())):
        raise ProsodyError(f"{folder} exists and was not written by prosody; name a new folder")
    if folder.exists() and (added := {entry.name for entry in folder.iterdir()} - {*_FILES, ".prosody"}):
        raise ProsodyError(f"{folder} has had {min(added)} added to it; name a new folder")
    lines: dict[str, list[str]] = {name: [] for name in _FILES}
    utterances: dict[str, list[str]] = {}
    for recording, channels in by_recording(transcripts).items():
        recording = field(recording)
        lines["wav.scp"] += [f"{recording} {_scp_entry(t.audio)}\n" for t in channels[:1] if t.audio]
        for transcript in channels:
            number = max(channel_number(transcript.channel) or 0, 0)
            stream = f"{recording}-{field(transcript.channel)}"
            for count, (sentence, start, end) in enumerate(sentence_times(transcript, "a Kaldi data dir"), 1):
                # Kaldi needs utterances to sort as their speakers do, which a prefix closed by `+` ensures.
                speaker = field(next(filter(None, sentence.speakers or []), "") or stream)
                name = f"{speaker}+{stream}-{count:06}" if speaker != stream else f"{speaker}+{count:06}"
                place = f"{decimal(start)} {decimal(end)}" + f" {number}" * (len(channels) > 1)
                lines["text"].append(" ".join([name, *" ".join(sentence.display).split()]) + "\n")
                lines["segments"].append(f"{name} {recording} {place}\n")
                lines["utt2spk"].append(f"{name} {speaker}\n")
                utterances.setdefault(speaker, []).append(name)
    lines["spk2utt"] = [f"{speaker} {' '.join(sorted(names))}\n" for speaker, names in utterances.items()]
    with files.write_folder(folder) as partial:
        (partial / ".prosody").touch()
        (partial / "ctm").write_text("".join(ctm.write(transcripts)), "utf-8")
        for name in ("text", "segments", "utt2spk", "spk2utt", *["wav.scp"] * bool(lines["wav.scp"])):
            (partial / name).write_text("".join(sorted(lines[name])), "utf-8")
