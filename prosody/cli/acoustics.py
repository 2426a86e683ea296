"""`prosody pitch` and `prosody features`."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import chain

import numpy as np

from prosody.acoustics.pitch import track_audio
from prosody.cli.inputs import EachRecording
from prosody.features.observation import Observation, feature_names, observe
from prosody.features.table import in_context
from prosody.formats.tables import tsv
from prosody.formats.tables.numbers import tab_separated
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import write_bytes
from prosody.transcripts.channels import channel_number
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import spoken_rows

_FRAMES, _WORDS = 100_000, 2000  # printed at a time
_PITCH_DECIMALS = {"time": 2, "f0": 2, "voicing": 3, "rms": 6}
_FEATURE_DECIMALS = 5


def pitch(options: Namespace) -> None:
    channel = options.channel and channel_number(options.channel)
    if options.channel and (channel is None or channel < 0):
        raise ProsodyError("--channel takes A, B and so on, or 1, 2 and so on")
    tracks = track_audio(AudioSource(options.audio, channel), options.min_f0, options.max_f0)
    columns = [getattr(tracks, name) for name in _PITCH_DECIMALS]
    with write_bytes(options.output) as output:
        output.write("\t".join(_PITCH_DECIMALS).encode() + b"\n")
        for first in range(0, len(tracks.f0), _FRAMES):
            table = np.column_stack([column[first : first + _FRAMES] for column in columns])
            output.write(tab_separated(table, list(_PITCH_DECIMALS.values())))


def _rows(channel: Transcript, spoken: Array, observation: Observation, names: list[str]) -> Iterator[bytes]:
    for first in range(0, len(channel), _WORDS):
        part = channel.take(slice(first, first + _WORDS))
        low, high = np.searchsorted(spoken, [first, first + _WORDS])
        table = np.full((len(part), len(names)), np.nan)
        table[spoken[low:high] - first] = observation.features.matrix(names, low, high)
        values = tab_separated(table, [_FEATURE_DECIMALS] * len(names), trim=True).splitlines(keepends=True)
        yield from (
            "\t".join([*words, ""]).encode() + line for words, line in zip(zip(*tsv.word_columns(part)), values)
        )


def features(options: Namespace) -> int:
    from prosody.features.norms import Norms
    from prosody.plumbing import model_folder

    folder = model_folder.find(options.model)
    model_folder.read_card(folder)
    norms = Norms.load(folder)
    names = feature_names() if options.no_context else in_context(feature_names())

    def lines(channels: list[Transcript]) -> Iterator[bytes]:
        rows = [spoken_rows(channel.words) for channel in channels]
        seen = observe([channel.take(spoken) for channel, spoken in zip(channels, rows)], norms)
        return chain.from_iterable(_rows(*parts, names) for parts in zip(channels, rows, seen))

    results = EachRecording(options, lambda channels: [lines(channels)])
    rows = (line for part in results for recording in part for line in recording)
    first = next(rows, b"")  # if nothing can be done, not even the header is printed
    with write_bytes(options.output) as output:
        output.write("\t".join([*tsv.WORD_HEADER, *names]).encode() + b"\n" + first)
        output.writelines(rows)
    return results.status
