"""`prosody lattice`."""

import logging
from argparse import Namespace
from collections.abc import Iterable, Iterator

from prosody.formats.segments import read_segments
from prosody.lattice.archive import Archive
from prosody.lattice.graph import Lattice
from prosody.lattice.surroundings import Places, audio_lengths
from prosody.lattice.symbols import Symbols
from prosody.lm import BOUNDARY_TOKEN
from prosody.lm.arpa import read_arpa
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.progress import counted

_log = logging.getLogger("prosody")


def _archive(options: Namespace) -> Archive:
    if options.frame_shift is not None and not 0 < options.frame_shift <= 1:
        raise ProsodyError("--frame-shift is in seconds, such as 0.03")
    if options.acoustic_scale is not None and not 0 <= options.acoustic_scale < 1e6:
        raise ProsodyError("--acoustic-scale must be 0 or more")
    return Archive(
        Symbols.read(options.words) if options.words else Symbols(),
        options.frame_shift,
        options.acoustic_scale,
        segments=read_segments(options.segments) if options.segments else None,
    )


def _places(archive: Archive) -> Places | None:
    """Known once the archive has begun to read."""
    if archive.timing.placed_by:
        _log.warning(f"the lattices are placed in their recordings by {archive.timing.placed_by}")
    return archive.timing.places


def _saying_if_unplaced(lattices: Iterable[Lattice]) -> Iterator[Lattice]:
    for number, lattice in enumerate(lattices, 1):
        if number == 2:
            _log.warning("no segments were found, so the pauses between lattices are unknown; pass --segments")
        yield lattice


def _write(archive: Archive, lattices: Iterable[Lattice], options: Namespace) -> None:
    def spelling_kept(lattices: Iterable[Lattice]) -> Iterator[Lattice]:
        for lattice in lattices:
            # With a table to write, labels become ids, as Kaldi's tools need.
            archive.spelled &= not options.words_out or archive.format == "kaldi-text"
            yield lattice
        if archive.wrote_ids and not options.words_out and set(archive.symbols.added) - {BOUNDARY_TOKEN}:
            raise ProsodyError("the output has word ids that no table explains; pass --words-out")

    archive.write(counted(spelling_kept(lattices), "lattices"), options.output, options.format)
    if options.words_out:
        archive.symbols.write(options.words_out)
    elif archive.wrote_ids and archive.symbols.added:
        _log.warning(
            f"{BOUNDARY_TOKEN} has the id {archive.symbols.id_of(BOUNDARY_TOKEN)}; --words-out writes the table"
        )


def convert(options: Namespace) -> None:
    archive = _archive(options)
    _write(archive, archive.read(options.input), options)


def segment(options: Namespace) -> None:
    from prosody.acoustics.sources import AudioIndex
    from prosody.applying.model import load_model
    from prosody.lattice import jobs

    if options.old_lm and not options.rescore:
        raise ProsodyError("--old-lm is for --rescore")
    archive = _archive(options)
    archive.audio = audio_lengths(options.audio) if options.audio else None
    lattices, segments = archive.read(options.input), _places(archive)
    if segments is None:
        lattices = _saying_if_unplaced(lattices)
    # The lattices name their recordings as they come, and may be of only one of those in the segments.
    index = options.audio and AudioIndex(options.audio, [], options.allow_pipes)
    with_audio = (lambda best: index.attach([best])[0]) if index else None

    if options.compounds:
        from prosody.compounds.lattices import recompose_lattices
        from prosody.compounds.model import load_compounds

        lattices = recompose_lattices(lattices, archive.symbols, load_compounds(options.compounds))
    model = load_model(options.model)
    old_lm = read_arpa(options.old_lm) if options.old_lm else None
    results = jobs.segment_lattices(
        lattices,
        archive.symbols,
        model,
        segments,
        with_audio,
        options.keep_sums,
        options.rescore,
        old_lm,
        options.language,
    )
    _write(archive, results, options)


def recompose(options: Namespace) -> None:
    from prosody.compounds.lattices import recompose_lattices
    from prosody.compounds.model import load_compounds

    if options.old_lm and not options.lm:
        raise ProsodyError("--old-lm is for rescoring with --lm")
    archive = _archive(options)
    lm, old_lm = (read_arpa(path) if path else None for path in (options.lm, options.old_lm))
    _write(
        archive,
        recompose_lattices(archive.read(options.input), archive.symbols, load_compounds(options.model), lm, old_lm),
        options,
    )


def best_path(options: Namespace) -> None:
    from prosody import formats
    from prosody.lattice import jobs

    archive, format = _archive(options), formats.output_format(options.output, options.format)
    transcripts = jobs.best_paths(
        counted(archive.read(options.input), "lattices"), archive.symbols, _places(archive), options.language
    )
    formats.write(transcripts, options.output, format)
