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


def pitch(options: Namespace) -> None:
    channel = options.channel and channel_number(options.channel)
    if options.channel and (channel is None or channel < 0):
        raise ProsodyError("--channel takes A, B and so on, or 1, 2 and so on")
    tracks = track_audio(AudioSource(options.audio, channel), options.min_f0, options.max_f0)
    columns = tracks.time, tracks.f0, tracks.voicing, tracks.rms
    with write_bytes(options.output) as output:
        output.write(b"time\tf0\tvoicing\trms\n")
        for first in range(0, len(tracks.f0), _FRAMES):
            output.write(tab_separated(np.column_stack([c[first : first + _FRAMES] for c in columns]), [2, 2, 3, 6]))


def _rows(channel: Transcript, spoken: Array, observation: Observation, names: list[str]) -> Iterator[bytes]:
    for first in range(0, len(channel), _WORDS):
        part = channel.take(slice(first, first + _WORDS))
        low, high = np.searchsorted(spoken, [first, first + _WORDS])
        table = np.full((len(part), len(names)), np.nan)
        table[spoken[low:high] - first] = observation.features.matrix(names, low, high)
        values = tab_separated(table, [5] * len(names), trim=True).splitlines(keepends=True)
        yield from (
            "\t".join([*words, ""]).encode() + line for words, line in zip(zip(*tsv.word_columns(part)), values)
        )


def features(options: Namespace) -> int:
    from prosody.features.norms import Norms
    from prosody.plumbing import model_folder

    folder = model_folder.find(options.model)
    model_folder.read_card(folder)
    norms, names = Norms.load(folder), feature_names() if options.no_context else in_context(feature_names())

    def lines(channels: list[Transcript]) -> Iterator[bytes]:
        rows = [spoken_rows(channel.words) for channel in channels]
        seen = observe([channel.take(spoken) for channel, spoken in zip(channels, rows)], norms)
        return chain.from_iterable(_rows(*parts, names) for parts in zip(channels, rows, seen))

    results = EachRecording(options, lambda channels: [lines(channels)])
    rows = (line for part in results for recording in part for line in recording)
    first = next(rows, b"")  # if nothing can be done, not even the header is printed
    with write_bytes(options.output) as output:
        output.write("\t".join([*tsv.COLUMNS[:5], *names]).encode() + b"\n" + first)
        output.writelines(rows)
    return results.status
