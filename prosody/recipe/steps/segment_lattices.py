"""Add <SU> arcs to the test recordings' lattices, plainly and with rescoring, and take their best paths.

The lattices are a folder with lattices/ or lat.gz, `segments`, and where needed words.txt and the one-number files
frame_shift and acoustic_scale. Without a folder, they are those of the config's `lattices`.

example:
  steps/segment_lattices.sh --data-set asr data/test exp/interpolated data/decoded/asr exp/output/asr.lattices
"""

import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from prosody.applying.model import Model
from prosody.formats import write
from prosody.formats.segments import Segment, read_segments
from prosody.lattice.archive import Archive
from prosody.lattice.graph import Lattice
from prosody.lattice.jobs import best_paths, segment_lattices
from prosody.lattice.symbols import Symbols
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.recipe import applied, layout, step
from prosody.recipe.config import Config, LatticeSettings
from prosody.recipe.cuts import write_cuts
from prosody.recipe.datasets import DataFolder
from prosody.recipe.set_names import DataSet
from prosody.scoring.pairing import pair_channels
from prosody.transcripts.transcript import Transcript

_OUTPUTS = {"lattices": False, "lattices_rescored": True}  # whether each is rescored


def _from_folder(folder: Path, condition: str, settings: LatticeSettings) -> LatticeSettings:
    def path(name: str) -> str | None:
        return str(folder / name) if (folder / name).exists() else None

    def number(name: str, default: float | None) -> float | None:
        return float((folder / name).read_text()) if path(name) else default

    if not (lattices := path("lattices") or path("lat.gz")):
        raise ProsodyError(f"{step.require(folder, layout.DECODE)} has neither lattices/ nor lat.gz")
    return changed(
        settings,
        input={condition: lattices},
        words=path("words.txt"),
        segments=path("segments"),
        frame_shift=number("frame_shift", settings.frame_shift),
        acoustic_scale=number("acoustic_scale", settings.acoustic_scale),
        acoustic_model=None,
    )


def _word_aligned(archive: Archive, settings: LatticeSettings, given: str, scratch: Path) -> Iterator[Lattice]:
    if not settings.acoustic_model:
        return archive.read(given)
    if not shutil.which("lattice-align-words") or not settings.word_boundaries:
        raise ProsodyError("lattices.acoustic_model needs lattices.word_boundaries, and lattice-align-words on PATH")
    archive.write(archive.read(given), f"ark:{scratch}/in.ark")
    command = ["lattice-align-words", settings.word_boundaries, settings.acoustic_model, "ark:in.ark", "ark:out.ark"]
    if subprocess.run(command, cwd=scratch).returncode:
        raise ProsodyError("lattice-align-words failed; are the model and word_boundary.int those of these lattices?")
    return archive.read(scratch / "out.ark")


def _write_segments(path: Path, lattices: list[Lattice], segments: dict[str, Segment]) -> None:
    places = ((lattice.key, segments[lattice.key], lattice.time[-1]) for lattice in lattices)
    lines = (f"{key} {place.recording} {place.start:.2f} {place.start + length:.2f}\n" for key, place, length in places)
    path.write_text("".join(lines), "utf-8")


def _segment(test: DataFolder, dataset: DataSet, model: Model, settings: LatticeSettings, output: step.Output) -> None:
    examples, folder = test.examples([dataset], model.norms), output.folder
    tests = [example.reference for example in examples]
    recordings = {channel.recording for channel in tests}
    given = read_segments(settings.segments) if settings.segments else None
    segments = given or {name: Segment(name, 0, None) for name in recordings}
    symbols = Symbols.read(settings.words) if settings.words else Symbols()
    archive = Archive(symbols, settings.frame_shift, settings.acoustic_scale, segments=given)
    found = _word_aligned(archive, settings, settings.input[dataset.condition], output.scratch)
    lattices = [each for each in found if each.key in segments and segments[each.key].recording in recordings]
    lattices.sort(key=lambda each: (segments[each.key].recording, segments[each.key].channel or ""))

    def with_audio(best: Transcript) -> Transcript:
        own = (channel for channel, paired in pair_channels(tests, [best]) if paired is not None)
        return next((replace(best, audio=channel.audio) for channel in own if test.has_audio(dataset)), best)

    write_cuts(folder / "1best.jsonl.gz", applied.segmented(model, examples))
    paths = {f"1-best, {model.folder.name}": "1best.jsonl.gz"}
    for name, rescore in _OUTPUTS.items():
        print(f"writing {name} for {dataset}", flush=True)
        results = list(segment_lattices(lattices, symbols, model, segments, with_audio, rescore=rescore))
        archive.spelled = False
        archive.write(results, folder / name / "lat.gz", "kaldi")
        symbols.write(folder / name / "words.txt")
        _write_segments(folder / name / "segments", results, segments)
        best = best_paths(results, symbols, segments, model.card["language"])
        write_cuts(folder / name / "best_path.jsonl.gz", best)
        write(best, folder / name / "best_path.txt")
        paths[name.replace("_", ", ")] = f"{name}/best_path.jsonl.gz"
    applied.Applied(str(dataset), model.card["segmenter"], paths).write(folder)


def plan(options: Namespace, config: Config) -> step.Work:
    test, dataset, folder = DataFolder(options.test), DataSet.parse(options.data_set), model_folder.find(options.model)
    settings = (
        _from_folder(options.lattices, dataset.condition, config.lattices) if options.lattices else config.lattices
    )
    if dataset.condition not in settings.input:
        raise ProsodyError(f"there are no lattices for {dataset}; name their folder, or set lattices.input")
    files = (settings.input[dataset.condition], settings.words, settings.segments, settings.acoustic_model)
    return step.Work(
        lambda output: _segment(test, dataset, Model(folder), settings, output),
        [*test.files([dataset]), folder / "model.yaml", *(Path(path) for path in files if path)],
        [test.recordings([dataset]), folder.name, settings.frame_shift, settings.acoustic_scale],
    )


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("test", type=Path, help="from make_subset.sh")
    parser.add_argument("model", type=Path, help="a model folder with a hidden-event LM of words")
    parser.add_argument("lattices", type=Path, nargs="?", help="a recogniser's folder")
    parser.add_argument("--data-set", default="asr", metavar="NAME", help="the lattices' condition (default: asr)")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
