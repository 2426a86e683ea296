"""What the files around a set of lattices, and their keys, say of when they were spoken. None of it is checked here."""

import copy
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from prosody.acoustics.audio import audio_info
from prosody.acoustics.sources import AudioIndex
from prosody.formats.segments import Segment, read_segments
from prosody.lattice.kaldi_text import FRAME_SHIFT as FEATURE_SHIFT
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike, read_bytes, read_lines, read_text
from prosody.transcripts.transcript import Seconds, Transcript

Places = Mapping[str, Segment | None]  # None for a lattice whose place is unknown
AudioLengths = Callable[[str], Seconds | None]  # by recording

_MODEL_LEVELS = 3  # exp/model/decode/split
_RECIPE_LEVELS = 6  # egs/exp/chain/model/decode/split
_TIMED_KEY = re.compile(r"(.+?)[-_](\d{3,12}|\d{1,9}\.\d+)[-_](\d{3,12}|\d{1,9}\.\d+)")
_KEY_UNITS = (0.01, 0.001, 1.0)
_AUDIO_FILES = 3  # opened to learn their length


class Lengths(NamedTuple):
    """One source's word on how long the lattices last, by key, and where they lie if it knows."""

    source: str
    seconds: Mapping[str, Seconds]
    places: Places | None = None


class _FoundSegments(dict[str, Segment | None]):
    """The user did not name the file, so it is no error if it lacks a lattice."""

    def __missing__(self, key: str) -> None:
        return None


class _TimedKeys(dict[str, Segment | None]):
    """Keys such as Switchboard's `sw02001-A_000098-001156`: a recording, a start and an end."""

    def __init__(self, unit: Seconds) -> None:
        self._unit = unit

    def __missing__(self, key: str) -> Segment | None:
        if not (match := _TIMED_KEY.fullmatch(key)):
            return None
        recording, start, end = match.groups()
        return Segment(recording, round(float(start) * self._unit, 6), None, round(float(end) * self._unit, 6))


def lengths_in(source: str, places: Places, keys: Iterable[str]) -> Lengths:
    seconds = {}
    for key in keys:
        with suppress(KeyError):
            if place := places[key]:
                seconds[key] = place.end - place.start
    return Lengths(source, seconds, places)


def audio_lengths(audio: PathLike) -> AudioLengths:
    """From a file, a folder or a wav.scp, whose commands are not run for this."""
    index = AudioIndex(audio, [])

    def seconds(recording: str) -> Seconds | None:
        try:
            # One file is the audio of whichever recording asks first.
            (heard,) = copy.deepcopy(index).attach([Transcript.from_words([], recording=recording)])
            info = heard.audio and audio_info(heard.audio)
        except ProsodyError:  # whoever needs the audio itself will say why
            return None
        return info.frames / info.rate if info else None

    return seconds


def _audio_lengths(source: str, length_of: AudioLengths, keys: Sequence[str]) -> Lengths:
    return Lengths(source, {key: seconds for key in keys[:_AUDIO_FILES] if (seconds := length_of(key))})


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _number_in(path: Path) -> float | None:
    with suppress(ProsodyError, ValueError):
        return float(read_text(path)) if os.path.isfile(path) else None
    return None


class Surroundings:
    """The folders of the lattice files and those above them, as in Kaldi's exp/MODEL/decode_SET and data/SET."""

    def __init__(self, files: Iterable[PathLike]) -> None:
        paths = [
            Path(resolve(file)) for file in files if str(file) != "-" for resolve in (os.path.abspath, os.path.realpath)
        ]
        self._homes = list(dict.fromkeys(path.parent for path in paths))

    def _folders(self, levels: int) -> list[Path]:
        return list(dict.fromkeys(folder for home in self._homes for folder in [home, *home.parents][:levels]))

    def frame_shift(self) -> tuple[Seconds, str] | None:
        """The length of the model's frames, and the file that states it."""
        for folder in self._folders(_MODEL_LEVELS):
            shift, factor = _number_in(folder / "frame_shift"), _number_in(folder / "frame_subsampling_factor")
            # A data folder's frame_shift is that of the features.
            is_of_features = os.path.exists(folder / "feats.scp") or (factor and shift == FEATURE_SHIFT)
            if shift and 0 < shift <= 1 and not is_of_features:
                return shift, _shown(folder / "frame_shift")
            if factor and 1 <= factor <= 1 / FEATURE_SHIFT:
                return round(factor * FEATURE_SHIFT, 6), _shown(folder / "frame_subsampling_factor")
        return None

    def _tables(self, name: str, key: str) -> Iterator[Path]:
        """The files of this name that mention the key: the nearest first, and of data folders the decoded set's."""
        own_names = " ".join(folder.name for folder in self._folders(_MODEL_LEVELS))

        def likeness(table: Path) -> tuple[bool, str]:
            return table.parent.name.removesuffix("_hires") not in own_names, table.parent.name

        for folder in dict.fromkeys([*self._folders(_RECIPE_LEVELS), Path.cwd()]):
            for table in [folder / name, *sorted(folder.glob(f"data/*/{name}"), key=likeness)]:
                with suppress(ProsodyError):
                    if os.path.isfile(table) and key.encode() in read_bytes(table):
                        yield table

    def places(self, keys: Sequence[str]) -> Iterator[Lengths]:
        for table in self._tables("segments", keys[0]):
            with suppress(ProsodyError):
                if (segments := read_segments(table)).keys() >= set(keys):
                    yield lengths_in(_shown(table), _FoundSegments(segments), keys)

    def lengths(self, keys: Sequence[str], audio: AudioLengths | None) -> Iterator[Lengths]:
        """Sources that may be believed only where the lattices' own lengths bear them out."""
        if all(map(_TIMED_KEY.fullmatch, keys)):
            yield from (lengths_in("the times in the keys", _TimedKeys(unit), keys) for unit in _KEY_UNITS)
        for table in self._tables("utt2dur", keys[0]):
            with suppress(ProsodyError, ValueError):
                rows = filter(None, map(str.split, read_lines(table)))
                yield Lengths(_shown(table), {key: float(seconds) for key, seconds in rows})
        if audio:
            yield _audio_lengths("the audio", audio, keys)
        for table in self._tables("wav.scp", keys[0]):
            with suppress(ProsodyError):
                yield _audio_lengths(f"the audio in {_shown(table)}", audio_lengths(table), keys)
