"""A recipe's lattices: from its own recognisers or from the config, with sentence units added in stage 10."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from prosody.errors import ProsodyError
from prosody.formats import write
from prosody.formats.manifests import write_cuts
from prosody.formats.segments import Segment, read_segments
from prosody.lattice.archive import Archive
from prosody.lattice.graph import Lattice
from prosody.lattice.jobs import best_paths, segment_lattices
from prosody.lattice.symbols import Symbols
from prosody.model import Model
from prosody.recipe.decode import decoded
from prosody.recipe.products import file_states, require
from prosody.recipe.recompose import recomposed
from prosody.recipe.workspace import Recipe
from prosody.recognisers.kaldi import ACOUSTIC_SCALE
from prosody.scoring.pairing import pair_channels
from prosody.transcript import Transcript

OUTPUTS = {"lattices": False, "lattices_rescored": True}


def _own_folders(recipe: Recipe, condition: str) -> list[Path]:
    folders = [decoded(recipe, condition, batch) for batch in recipe.batches]
    return [folder for folder in folders if any(folder.glob("lattices/*"))]


def _settings(recipe: Recipe, condition: str) -> dict:
    settings = recipe.config["lattices"]
    if recipe.config["recognisers"].get(condition) != "kaldi":
        return settings
    require(folder := recomposed(recipe), "recompose compounds")
    files = {
        "input": {condition: str(folder / "lat.gz")},
        "words": str(folder / "words.txt"),
        "segments": str(folder / "segments"),
        "acoustic_scale": ACOUSTIC_SCALE,
    }
    return settings | files


def lattice_inputs(recipe: Recipe, condition: str) -> object:
    """Nothing, if the condition has no lattices."""
    settings = _settings(recipe, condition)
    if given := settings["input"].get(condition):
        return settings, file_states(Path(path) for path in (given, settings["words"], settings["segments"]) if path)
    folders = _own_folders(recipe, condition)
    return folders and (settings, [require(folder, "decode") for folder in folders])


def _word_aligned(archive: Archive, settings: dict, given: str, scratch: Path) -> Iterator[Lattice]:
    if not settings["acoustic_model"]:
        return archive.read(given)
    if not shutil.which("lattice-align-words") or not settings["word_boundaries"]:
        raise ProsodyError("lattices.acoustic_model needs lattices.word_boundaries, and lattice-align-words on PATH")
    archive.write(archive.read(given), f"ark:{scratch}/in.ark")
    command = [
        "lattice-align-words",
        settings["word_boundaries"],
        settings["acoustic_model"],
        "ark:in.ark",
        "ark:out.ark",
    ]
    if subprocess.run(command, cwd=scratch).returncode:
        raise ProsodyError("lattice-align-words failed; are the model and word_boundary.int those of these lattices?")
    return archive.read(scratch / "out.ark")


def _read(recipe: Recipe, condition: str, recordings: set[str]) -> tuple[Archive, list[Lattice], dict[str, Segment]]:
    settings = _settings(recipe, condition)
    archive = Archive(Symbols(), settings["frame_shift"], settings["acoustic_scale"])
    if given := settings["input"].get(condition):
        archive.symbols = Symbols.read(settings["words"]) if settings["words"] else archive.symbols
        segments = (
            read_segments(settings["segments"])
            if settings["segments"]
            else {r: Segment(r, 0, None) for r in recordings}
        )
        with tempfile.TemporaryDirectory() as scratch:
            found = _word_aligned(archive, settings, given, Path(scratch))
            lattices = [each for each in found if each.key in segments and segments[each.key].recording in recordings]
    else:
        lattices, segments = [], {}
        for folder in _own_folders(recipe, condition):
            wanted = {
                key: place for key, place in read_segments(folder / "segments").items() if place.recording in recordings
            }
            if wanted and not segments and (folder / "words.txt").exists():
                archive.symbols, archive.frame_shift = (
                    Symbols.read(folder / "words.txt"),
                    float((folder / "frame_shift").read_text()),
                )
            lattices += [each for each in archive.read(folder / "lattices") if each.key in wanted] if wanted else []
            segments |= wanted
    return (
        archive,
        sorted(lattices, key=lambda each: (segments[each.key].recording, segments[each.key].channel or "")),
        segments,
    )


def segment_test_lattices(
    recipe: Recipe, condition: str, tests: Sequence[Transcript], model: Model, folder: Path
) -> None:
    """Write Kaldi archives with `<SU>` arcs, plain and rescored, and their best paths."""
    archive, lattices, segments = _read(recipe, condition, {test.recording for test in tests})

    def with_audio(best: Transcript) -> Transcript:
        return next(
            (replace(best, audio=test.audio) for test, found in pair_channels(tests, [best]) if found is not None), best
        )

    for name, rescore in OUTPUTS.items():
        print(f"writing {name} for {condition}", flush=True)
        results = list(segment_lattices(lattices, archive.symbols, model, segments, with_audio, rescore=rescore))
        archive.spelled = False
        archive.write(results, folder / name / "lat.gz", "kaldi")
        archive.symbols.write(folder / name / "words.txt")
        best = best_paths(results, archive.symbols, segments, recipe.config["language"])
        write_cuts(folder / name / "best_path.jsonl.gz", best)
        write(best, folder / name / "best_path.txt")
        places = ((each.key, segments[each.key], each.time[-1]) for each in results)
        lines = (
            f"{key} {place.recording} {place.start:.2f} {place.start + length:.2f}\n" for key, place, length in places
        )
        (folder / name / "segments").write_text("".join(lines), "utf-8")
