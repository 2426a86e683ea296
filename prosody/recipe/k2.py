"""The second step of stage 1: k2 builds word lattices from wav2vec2's posteriors, a lexicon and a bigram LM."""

import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

from prosody.errors import ProsodyError
from prosody.formats.manifests import write_cuts
from prosody.formats.segments import read_segments
from prosody.lattice.archive import Archive
from prosody.lattice.jobs import best_paths
from prosody.lattice.symbols import Symbols
from prosody.lm import UNKNOWN
from prosody.lm.arpa import write_arpa
from prosody.lm.estimate import estimate
from prosody.recipe.datasets import data_digest, transcripts
from prosody.recipe.decode import decoded
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import CUTS, MAIN_FOLD, Recipe
from prosody.words import token_of

_FRAME_SHIFT = 0.02


def _run(recipe: Recipe, *arguments: object) -> None:
    python = os.environ.get("K2_PYTHON") or recipe.root / "tools/k2/bin/python"
    if not shutil.which(python):
        raise ProsodyError("decoding with k2 needs k2: run steps/install_k2.sh, or set K2_PYTHON")
    if subprocess.run([python, recipe.root / "steps/k2_decode.py", *map(str, arguments)]).returncode:
        raise ProsodyError(f"steps/k2_decode.py {arguments[0]} failed")


def _posteriors(recipe: Recipe, batch: str) -> Path:
    sources = [name for name, recogniser in recipe.config["recognisers"].items() if recogniser == "wav2vec2"]
    if not sources or not recipe.config["k2_text"]:
        raise ProsodyError("the recogniser k2 needs a wav2vec2 among the recognisers, and k2_text")
    return decoded(recipe, sources[0], batch)


def _make_graph(recipe: Recipe, folder: Path) -> None:
    """Words are spelled in the acoustic model's letters, so the lexicon needs no pronunciations."""
    channels = (t for dataset in recipe.config["k2_text"] for t in transcripts(recipe, dataset, MAIN_FOLD, "train"))
    lines = (
        [w if re.fullmatch(r"[a-z']+", w) else UNKNOWN for word in t.words for w in token_of(word).split("-") if w]
        for t in channels
    )
    table = estimate(lines, order=2, min_count=2)
    write_arpa(table, folder / "lm.arpa")
    Symbols(dict(enumerate([*table.vocabulary[3:], "#0"], 1))).write(folder / "words.txt")
    shutil.copy(_posteriors(recipe, next(iter(recipe.batches))) / "tokens.txt", folder)
    _run(recipe, "graph", folder)


def _decode(recipe: Recipe, graph: Product, batch: str, folder: Path) -> None:
    graph.build()
    source = _posteriors(recipe, batch)
    _run(recipe, "decode", graph.folder, source / "posteriors", folder / "lattices")
    shutil.copy(source / "segments", folder)
    shutil.copy(graph.folder / "words.txt", folder)
    (folder / "frame_shift").write_text(str(_FRAME_SHIFT))
    archive = Archive(Symbols.read(folder / "words.txt"), _FRAME_SHIFT)
    write_cuts(
        folder / CUTS,
        best_paths(archive.read(folder / "lattices"), archive.symbols, read_segments(folder / "segments")),
    )


def products(recipe: Recipe) -> list[Product]:
    text = partial(data_digest, recipe, recipe.config["k2_text"], MAIN_FOLD, with_features=False)
    graph = Product(recipe.data / "k2_graph", text, partial(_make_graph, recipe))

    def inputs(batch: str) -> object:
        return text(), require(_posteriors(recipe, batch), "decode")

    return [
        Product(decoded(recipe, condition, batch), partial(inputs, batch), partial(_decode, recipe, graph, batch))
        for condition, recogniser in recipe.config["recognisers"].items()
        for batch in recipe.batches
        if recogniser == "k2"
    ]
