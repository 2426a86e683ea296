"""Features from a condition's inputs. Nothing here is given the labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import numpy as np

from prosody.features.norms import Norms
from prosody.features.observation import Observation, hear, observe
from prosody.features.table import Columns
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.recipe.cuts import cut_id
from prosody.transcripts.transcript import Transcript, by_recording


def _name(inputs: Transcript) -> str:
    return f"cut {quote(cut_id(inputs), safe='')}"


def write_heard(path: Path, inputs: Sequence[Transcript]) -> None:
    """An array for each channel with audio, with a named field for each feature."""
    tables = {}
    for channel in inputs:
        if columns := hear(channel):
            fields = [(name, values.dtype) for name, values in columns.items()]
            tables[_name(channel)] = np.rec.fromarrays(list(columns.values()), dtype=fields)
    np.savez(path, allow_pickle=False, **tables)


def read_heard(folder: Path | None, inputs: Sequence[Transcript]) -> list[Columns]:
    wanted, tables = set(map(_name, inputs)), dict[str, Array]()
    for path in sorted(folder.glob("*.npz")) if folder else []:
        with np.load(path) as stored:
            tables |= {name: stored[name] for name in stored.files if name in wanted}
    heard = []
    for channel in inputs:
        table = tables.get(_name(channel))
        if table is not None and len(table) != len(channel):
            raise ProsodyError(f"{folder} was made for other words than those of {cut_id(channel)}; make it again")
        heard.append({} if table is None else {name: table[name].copy() for name in table.dtype.names or ()})
    return heard


def without_times(inputs: Transcript) -> Transcript:
    unknown = np.full(len(inputs), np.nan)
    return replace(inputs, start=unknown, end=unknown, phones=None)


def without_pitch_and_energy(heard: Columns) -> Columns:
    return {name: values for name, values in heard.items() if not name.startswith(("f0.", "RMS.", "turn."))}


def observations(inputs: Sequence[Transcript], heard: Sequence[Columns], norms: Norms) -> list[Observation]:
    heard_of, found = dict(zip(map(id, inputs), heard)), dict[int, Observation]()
    for channels in by_recording(inputs).values():
        found |= dict(zip(map(id, channels), observe(channels, norms, [heard_of[id(one)] for one in channels])))
    return [found[id(channel)] for channel in inputs]
