"""What `prosody lattice` and the recipes do with whole sets of lattices."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from prosody import languages
from prosody.applying.model import Model
from prosody.formats.output import language_of
from prosody.formats.rows import concatenate, in_time_order
from prosody.lattice.boundaries import LatticeSegmenter
from prosody.lattice.graph import Lattice
from prosody.lattice.streams import streams
from prosody.lattice.surroundings import Places
from prosody.lattice.symbols import Symbols
from prosody.lm.table import NgramTable
from prosody.text.conventions import by_convention
from prosody.text.display import display_forms
from prosody.transcripts.transcript import Transcript


def segment_lattices(
    lattices: Iterable[Lattice],
    symbols: Symbols,
    model: Model,
    segments: Places | None = None,
    attach_audio: Callable[[Transcript], Transcript] | None = None,
    keep_sums: bool = False,
    rescore: bool = False,
    old_lm: NgramTable | None = None,
    language: str | None = None,
) -> Iterator[Lattice]:
    """The lattices with `<SU>` arcs, in their own order. One recording's lattices are held at a time."""
    segmenter_of = cache(LatticeSegmenter)
    for stream, order in streams(lattices, symbols, segments, join_numbered=attach_audio is None):
        best = stream.transcript()
        segmenter = segmenter_of(model.for_speech(best, language)[0])
        best = attach_audio(best) if attach_audio and stream.is_timed else best
        results = segmenter.rescore(stream, best, old_lm) if rescore else segmenter.segment(stream, best, keep_sums)
        yield from (results[number] for number in order)


def _shown(channel: Transcript, language: str | None) -> Transcript:
    if channel.su is None:
        return channel
    code = language_of([channel], language) or languages.DEFAULT
    shown = replace(channel, text=display_forms(channel.words, channel.su, code))
    return by_convention(shown, languages.language(code))


def best_paths(
    lattices: Iterable[Lattice], symbols: Symbols, segments: Places | None = None, language: str | None = None
) -> list[Transcript]:
    """Timed words for each recording and channel, punctuated if the lattices have `<SU>` arcs."""
    channels: dict[tuple[str, str | None], list[Transcript]] = {}
    for stream, _ in streams(lattices, symbols, segments):
        channels.setdefault((stream.recording, stream.channel), []).append(stream.transcript())
    joined = (in_time_order(concatenate(parts)) for parts in channels.values())
    return [_shown(channel, language) for channel in joined]
