"""Stage 0: the corpus as published, to Lhotse manifests and a split."""

import hashlib
import json
import os
import runpy
import shutil
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from prosody.acoustics.sources import with_audio
from prosody.errors import ProsodyError
from prosody.formats.manifests import write_cuts
from prosody.recipe.products import Product, file_states
from prosody.recipe.workspace import Recipe
from prosody.transcript import Transcript, by_recording
from prosody.words import labelled_by_marks


@dataclass(frozen=True)
class Corpus:
    """What a script in local/ returns from `prepare(*folders)`. A split in the config overrides its own.

    A script that makes its own audio also has `synthesise(corpus, folder)`, which returns the corpus with it.
    """

    reference: list[Transcript]
    hypotheses: dict[str, list[Transcript]] = field(default_factory=dict)
    dev: list[str] = field(default_factory=list)
    test: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # by name, further text to leave in data/prepared


def _find(recipe: Recipe, name: str, is_first: bool) -> Path:
    settings = recipe.config["corpus"]
    given = recipe.corpus_dir or (settings["dir"] and Path(settings["dir"]))
    corpora = Path(os.environ.get("CORPORA") or recipe.root.parent / "shared/corpora")
    places = [corpora] if not given else [given] if is_first else [given, given.parent, corpora]
    for place in [*places, *map(Path, settings["also_in"] if not (given and is_first) else [])]:
        for candidate in (place / name, *sorted(place.glob(f"{name}.tar*")), place / f"{name}.zip"):
            if candidate.exists():
                return candidate
    if given and is_first and given.exists():
        return given
    raise ProsodyError(
        f"the corpus {name} is not in {places[0]}; pass --corpus-dir or set CORPORA. "
        f"You can get it from {settings['source']}"
    )


def corpus_folders(recipe: Recipe) -> list[Path]:
    """The corpus' folders; archives are unpacked under data/."""
    folders = []
    for number, name in enumerate(recipe.config["corpus"]["folders"]):
        path = _find(recipe, name, number == 0).resolve()
        if path.is_file():
            path = _unpacked(path, recipe.data / "corpus" / name)
        folders.append(path)
    return folders


def _unpacked(archive: Path, folder: Path) -> Path:
    def unpack(partial: Path) -> None:
        try:
            shutil.unpack_archive(archive, partial, filter=None if archive.suffix == ".zip" else "data")
        except (shutil.ReadError, EOFError) as error:
            raise ProsodyError(f"cannot unpack {archive}: {error}") from None

    Product(folder, lambda: file_states([archive]), unpack).build()
    inside = [path for path in folder.iterdir() if not path.name.startswith(".")]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def _from_config(settings: dict) -> Corpus:
    from prosody.formats import read

    if not settings["reference"]:
        return Corpus([])
    options = {name: settings[name] for name in ("allow_pipes", "boundaries")}
    reference = [labelled_by_marks(t) for t in read(settings["reference"], **options)]
    if not any(transcript.boundaries.any() for transcript in reference):
        raise ProsodyError(f"{settings['reference']} has no sentence ends; corpus.reference must be punctuated")
    if settings["audio"]:
        reference = with_audio(reference, settings["audio"], settings["allow_pipes"])
    return Corpus(reference, {name: read(path) for name, path in settings["hypotheses"].items()})


def _parts(recordings: list[str], dev: list[str], test: list[str]) -> dict[str, str]:
    if recordings and not dev and not test:
        shuffled = sorted(recordings, key=lambda name: hashlib.sha256(name.encode()).digest())
        tenth = max(1, len(shuffled) // 10)
        parts = dict.fromkeys(shuffled[:tenth], "dev") | dict.fromkeys(shuffled[tenth : 2 * tenth], "test")
    else:
        parts = {}
        for part, patterns in (("dev", dev), ("test", test)):
            for pattern in map(str, patterns):
                if not (names := [name for name in recordings if fnmatchcase(name, pattern)]):
                    raise ProsodyError(f"split.{part} names {pattern}, which is no recording of the corpus")
                if both := [name for name in names if parts.setdefault(name, part) != part]:
                    raise ProsodyError(f"{both[0]} is in both split.dev and split.test")
    parts = {name: parts.get(name, "train") for name in recordings}
    if recordings and not {"train", "dev"} <= set(parts.values()):
        raise ProsodyError("a recipe needs a recording to train on and one to tune on; see split.dev")
    return parts


def products(recipe: Recipe) -> list[Product]:
    settings, split = recipe.config["corpus"], recipe.config["split"]
    script = settings["prepare"] and recipe.root / "local" / settings["prepare"]

    def inputs() -> object:
        given = [settings["reference"], settings["audio"], *settings["hypotheses"].values()]
        paths = [*corpus_folders(recipe), *(Path(path) for path in given if path)]
        return (
            paths,
            file_states(paths),
            script and script.read_text(),
            split["dev"],
            split["test"],
            settings["boundaries"],
        )

    def make(folder: Path) -> None:
        if script:
            functions = runpy.run_path(str(script))
            corpus = functions["prepare"](*corpus_folders(recipe))
            if "synthesise" in functions:
                corpus = functions["synthesise"](corpus, recipe.data / "speech")
            if not corpus.reference:
                raise ProsodyError(f"found no transcripts in {corpus_folders(recipe)[0]}; check --corpus-dir")
        else:
            corpus = _from_config(settings)
        recordings = by_recording(corpus.reference)
        parts = _parts(list(recordings), split["dev"] or corpus.dev, split["test"] or corpus.test)
        for name, transcripts in {"ref": corpus.reference, **corpus.hypotheses}.items():
            if not any(transcript.recording in recordings for transcript in transcripts) and recordings:
                raise ProsodyError(f"the hypotheses {name} share no recording id with the reference")
            write_cuts(folder / f"{name}.jsonl.gz", transcripts)
        for name, text in corpus.files.items():
            (folder / name).write_text(text, "utf-8")
        entries = {
            name: {
                "part": parts[name],
                "words": sum(map(len, channels)),
                "audio": [
                    t.audio.path if t.audio.is_command else file_states([Path(t.audio.path)])
                    for t in channels
                    if t.audio
                ],
            }
            for name, channels in recordings.items()
        }
        index = {"hypotheses": list(corpus.hypotheses), "recordings": entries}
        (folder / "index.json").write_text(json.dumps(index))

    return [Product(recipe.prepared, inputs, make)]
