"""Finding a transcript's audio."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from prosody.acoustics import samples
from prosody.acoustics.wav_scp import WavScp
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike, note_input
from prosody.transcripts.channels import audio_channels
from prosody.transcripts.transcript import AudioSource, Transcript, by_recording

Audio = PathLike | samples.SamplesWithRate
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
        note_input(path)
        if found.setdefault(path.stem, path).parent != path.parent:
            raise ProsodyError(f"{found[path.stem]} and {path} have the same name; list the audio in a wav.scp")
    return found


class AudioIndex:
    """Where recordings' audio is: one file, a folder with files named as the recordings, or a wav.scp."""

    def __init__(self, audio: PathLike, recordings: Collection[str], allow_pipes: bool = False) -> None:
        self._path = path = Path(audio)
        self._files: dict[str, Path] = {}
        self._listed: WavScp | None = None
        if not path.exists():
            raise ProsodyError(f"cannot read {audio}: No such file or directory")
        note_input(path)
        if path.is_dir():
            self._files = audio_files(path)
        elif path.suffix.lower() == ".scp":
            self._listed = WavScp(path, allow_pipes)
        elif len(recordings) > 1:
            raise ProsodyError(f"{audio} is one file for {len(recordings)} recordings; give a folder or a wav.scp")
        else:
            self._files = dict.fromkeys(recordings, path)

    def _audio(self, recording: str, channel: str, audio_channel: int | None) -> AudioSource | None:
        if self._listed:
            return self._listed.audio(recording, channel, audio_channel)
        if not self._files and self._path.is_file():
            self._files[recording] = self._path  # lattices name their recording only now
        return AudioSource(str(self._files[recording]), audio_channel) if recording in self._files else None

    def attach(self, channels: Sequence[Transcript]) -> list[Transcript]:
        """Point the channels of one recording at their audio."""
        attached = []
        for transcript, heard in zip(channels, audio_channels(channels)):
            recording, channel = transcript.key
            audio = self._audio(recording, channel, heard) or self._audio(Path(recording).stem, channel, heard)
            if audio is None:
                raise ProsodyError(f"{self._path} has no audio for the recording {recording}")
            attached.append(replace(transcript, audio=audio))
        return attached


def _with_samples(recordings: dict[str, list[Transcript]], given: samples.SamplesWithRate) -> list[Transcript]:
    audio = AudioSource(samples.NAME, samples=samples.checked_samples(given))
    if len(recordings) > 1:
        raise ProsodyError(f"samples are the audio of one recording, not of {len(recordings)}; take one at a time")
    return [
        replace(transcript, audio=audio._replace(channel=heard))
        for channels in recordings.values()
        for transcript, heard in zip(channels, audio_channels(channels))
    ]


def with_audio(transcripts: Sequence[Transcript], audio: Audio, allow_pipes: bool = False) -> list[Transcript]:
    recordings = by_recording(transcripts)
    if not isinstance(audio, str | os.PathLike):
        return _with_samples(recordings, audio)
    index = AudioIndex(audio, recordings, allow_pipes)
    return [channel for channels in recordings.values() for channel in index.attach(channels)]
