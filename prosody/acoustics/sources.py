"""Finding a transcript's audio."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from prosody.channels import channel_number
from prosody.errors import ProsodyError, at_line
from prosody.files import PathLike, read_lines
from prosody.transcript import AudioSource, Transcript, by_recording

AUDIO_SUFFIXES = (
    ".wav",
    ".flac",
    ".sph",
    ".mp3",
    ".opus",
    ".ogg",
    ".aiff",
    ".aif",
    ".au",
    ".m4a",
    ".aac",
    ".mp4",
    ".mov",
    ".webm",
    ".mkv",
    ".mka",
)


def audio_files(folder: Path) -> dict[str, Path]:
    """Audio below a folder by stem. Of one recording in several formats, a lossless one is taken."""
    found: dict[str, Path] = {}
    paths = [path for path in folder.rglob("*") if path.suffix.lower() in AUDIO_SUFFIXES]
    for path in sorted(paths, key=lambda path: (AUDIO_SUFFIXES.index(path.suffix.lower()), path)):
        if found.setdefault(path.stem, path).parent != path.parent:
            raise ProsodyError(f"{found[path.stem]} and {path} have the same name; list the audio in a wav.scp")
    return found


def read_wav_scp(path: PathLike, allow_pipes: bool) -> dict[str, AudioSource]:
    sources = {}
    for number, line in enumerate(read_lines(path), 1):
        if not (fields := line.strip().split(None, 1)):
            continue
        if len(fields) < 2:
            raise at_line(path, number, "expected `recording path`")
        recording, location = fields
        if not location.endswith("|"):
            beside = Path(path).parent / location
            sources[recording] = AudioSource(location if Path(location).exists() else str(beside))
        else:
            sources[recording] = AudioSource(location[:-1], is_command=True, trusted=allow_pipes)
    return sources


class AudioIndex:
    """Where recordings' audio is: one file, a folder with files named as the recordings, or a wav.scp."""

    def __init__(self, audio: PathLike, recordings: Collection[str], allow_pipes: bool = False) -> None:
        self._path = path = Path(audio)
        if not path.exists():
            raise ProsodyError(f"cannot read {audio}: No such file or directory")
        if path.is_dir():
            self._sources = {stem: AudioSource(str(file)) for stem, file in audio_files(path).items()}
        elif path.suffix == ".scp":
            self._sources = read_wav_scp(path, allow_pipes)
        elif len(recordings) > 1:
            raise ProsodyError(f"{audio} is one file for {len(recordings)} recordings; give a folder or a wav.scp")
        else:
            self._sources = dict.fromkeys(recordings, AudioSource(str(path)))

    def attach(self, channels: Sequence[Transcript]) -> list[Transcript]:
        """Point the channels of one recording at their audio."""
        recording = channels[0].recording
        if not self._sources and self._path.is_file() and self._path.suffix != ".scp":
            self._sources[recording] = AudioSource(str(self._path))  # lattices name their recording only now
        source = self._sources.get(recording) or self._sources.get(Path(recording).stem)
        if source is None:
            raise ProsodyError(f"{self._path} has no audio for the recording {recording}")
        zero_based = any(channel.channel == "0" for channel in channels)
        numbers = [channel_number(channel.channel) for channel in channels]
        return [
            replace(channel, audio=source._replace(channel=None if number is None else number + zero_based))
            for channel, number in zip(channels, numbers)
        ]


def with_audio(transcripts: Sequence[Transcript], audio: PathLike, allow_pipes: bool = False) -> list[Transcript]:
    recordings = by_recording(transcripts)
    index = AudioIndex(audio, recordings, allow_pipes)
    return [channel for channels in recordings.values() for channel in index.attach(channels)]
