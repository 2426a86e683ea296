"""Kaldi's wav.scp, and the tables beside it that say which of its entries are the channels of one recording."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from prosody.acoustics.pipes import hearing, source_of_command
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import PathLike, listed_path, note_input, read_lines
from prosody.transcripts.channels import channel_number
from prosody.transcripts.transcript import ALL_CHANNELS, AudioSource

# Kaldi refuses segments without a wav.scp, so an entry that fails stands in for audio that was not given.
NO_AUDIO = "false 'no audio was given' |"
KALDI_SIDES = "reco2file_and_channel"
OWN_SIDES = "reco2transcript"  # the same for any channel name, and with the audio channel: a number or `all`
_CHANNEL_DIGITS = 4


class Side(NamedTuple):
    """What one of Kaldi's recordings is in a transcript's terms."""

    recording: str
    channel: str
    audio_channel: int | None


def _side(path: Path, line: int, fields: list[str]) -> Side:
    match fields:
        case [recording, channel] if path.name == KALDI_SIDES:
            return Side(recording, channel, channel_number(channel, first=0 if channel == "0" else 1))
        case [recording, channel, "all"]:
            return Side(recording, channel, ALL_CHANNELS)
        case [recording, channel, number] if number.isdecimal() and len(number) <= _CHANNEL_DIGITS:
            return Side(recording, channel, int(number))
    raise at_line(path, line, "expected `recording file channel`")


def read_sides(folder: Path) -> dict[str, Side]:
    """By Kaldi's recording id. Entries that claim the same side, as copies at other speeds do, are left out."""
    path = next((folder / name for name in (OWN_SIDES, KALDI_SIDES) if (folder / name).is_file()), None)
    if path is None:
        return {}
    sides = {}
    for line, text in enumerate(read_lines(path), 1):
        if fields := text.split():
            name, *side = fields
            sides[name] = _side(path, line, side)
    claims = Counter(sides.values())
    return {name: side for name, side in sides.items() if claims[side] == 1}


def _entries(path: Path, allow_pipes: bool) -> dict[str, AudioSource]:
    sources = {}
    for number, line in enumerate(read_lines(path), 1):
        if not (fields := line.strip().split(None, 1)):
            continue
        if len(fields) < 2:
            raise at_line(path, number, "expected `recording path`")
        recording, location = fields
        if recording in sources:
            raise at_line(path, number, f"the recording {recording} is listed twice; run utils/fix_data_dir.sh")
        if not location.endswith("|"):
            sources[recording] = named_file(location, path.parent)
        elif location != NO_AUDIO:
            sources[recording] = source_of_command(location.removesuffix("|"), allow_pipes)
    return sources


def named_file(location: str, folder: Path) -> AudioSource:
    path = listed_path(location, folder)
    note_input(path)
    return AudioSource(path)


class WavScp:
    def __init__(self, path: PathLike, allow_pipes: bool) -> None:
        self._sources = _entries(Path(path), allow_pipes)
        self._by_side: dict[tuple[str, str | int | None], AudioSource] = {}
        for name, side in read_sides(Path(path).parent).items():
            if (source := self._sources.get(name)) is None or name == side.recording:
                continue
            if source.channel is None:
                self._sources[name] = source = source._replace(channel=side.audio_channel)
            self._by_side[side.recording, side.channel] = self._by_side[side.recording, side.audio_channel] = source

    def audio(self, recording: str, channel: str, audio_channel: int | None) -> AudioSource | None:
        """The audio of a transcript's channel. The recording may be named as in wav.scp, or by file and side."""
        source = (
            self._by_side.get((recording, channel))
            or self._by_side.get((recording, audio_channel))
            or self._sources.get(recording)
        )
        return source and hearing(source, audio_channel)
