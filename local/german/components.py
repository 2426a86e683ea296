"""The last step of stage 1, for the recogniser `kaldi`: learn compounds, and decode with each system's vocabulary."""

import json
import re
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from prosody.recipe.decode import decoded
from prosody.recipe.gmm import gmm_folder, spoken_clips
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import CUTS, Recipe

from prosody.compounds.gold import Gold, read_gold
from prosody.compounds.joiner import Joiner, noun_counts
from prosody.compounds.model import Compounds
from prosody.compounds.selection import rewritten, select
from prosody.compounds.splitter import Splitter
from prosody.formats.lhotse.manifests import write_cuts
from prosody.lattice.archive import Archive
from prosody.lattice.graph import Lattice
from prosody.lattice.jobs import best_paths
from prosody.lattice.rescoring import rescored, without_lm, words_in
from prosody.lattice.symbols import Symbols
from prosody.lm.arpa import write_arpa
from prosody.lm.table import NgramTable
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_lines
from prosody.recognisers import kaldi
from prosody.scoring.tables import table
from prosody.training.estimate import estimate

_WANTED_RECALL = 99.0  # of development compounds; the splitter's threshold is the highest that reaches it
_SURE = 0.5  # the log-odds above which a split is good enough to rewrite a recogniser's vocabulary with


@cache
def sentences(recipe: Recipe, parts: tuple[str, ...]) -> list[list[str]]:
    """The sentences of the recordings in these parts, with their case."""
    wanted = [
        t
        for batch in recipe.batches
        for t in recipe.prepared_cuts("ref", batch)
        if recipe.index["recordings"][t.recording]["part"] in parts
    ]
    return [re.findall(r"[^\W\d_]+", " ".join(t.display[slice(*span)])) for t in wanted for span in t.spans()]


def lowered(text: list[list[str]]) -> list[list[str]]:
    return [[word.lower() for word in sentence] for sentence in text]


def splitter_scores(splitter: Splitter, gold: Gold, threshold: float) -> tuple[float, float]:
    """In percent: noun + noun compounds split at their gold cut, and simple words split at all."""
    nouns, simple = sorted(gold.nouns), sorted(gold.simple)
    found = [
        gold.cuts[word] in np.cumsum(list(map(len, parts)))
        for word, parts in zip(nouns, splitter.split(nouns, threshold))
    ]
    return 100 * float(np.mean(found)), 100 * float(
        np.mean([len(parts) > 1 for parts in splitter.split(simple, threshold)])
    )


def sure_splits(splitter: Splitter, words: list[str]) -> dict[str, list[str]]:
    return {word: parts for word, parts in zip(words, splitter.split(words, _SURE)) if len(parts) > 1}


def _train_compounds(recipe: Recipe, folder: Path) -> None:
    extra = recipe.prepared / "extra_text.txt"
    text = sentences(recipe, ("train",)) + [
        re.findall(r"[^\W\d_]+", line) for line in (read_lines(extra) if extra.exists() else [])
    ]
    counts = Counter(word.lower() for sentence in text for word in sentence)
    gold = read_gold(recipe.prepared / recipe.config["compounds"]["gold"])
    print("training the splitter", flush=True)
    splitter, thresholds = (
        Splitter.fit(counts, noun_counts(text), gold.part("train")),
        np.arange(0, -3.6, -0.5).tolist(),
    )
    threshold = next(
        (t for t in thresholds if splitter_scores(splitter, gold.part("dev"), t)[0] >= _WANTED_RECALL), thresholds[-1]
    )
    splitter, test = replace(splitter, threshold=threshold), gold.part("test")
    print("training the joiner", flush=True)
    for name, part in (
        ("splitter", splitter),
        ("joiner", Joiner.fit(text, sure_splits(splitter, list(counts)))),
    ):
        (folder / "parts" / name).mkdir(parents=True)
        part.save(folder / "parts" / name)
    found, false = splitter_scores(splitter, test, threshold)
    header = (
        "threshold",
        f"gold cut found, of {len(test.nouns)} noun + noun",
        f"split, of {len(test.simple)} simple words",
    )
    rows = [
        (f"{threshold} (default)", found, false),
        (f"{_SURE} (for rewriting)", *splitter_scores(splitter, test, _SURE)),
    ]
    (folder / "results.md").write_text("### The splitter on held-out words, in percent\n\n" + table(header, rows))
    corpus = recipe.config["corpus"]
    facts = {
        "trained_on": [{"data": recipe.folder.name, "credit": corpus["credit"], "licence": corpus["licence"]}],
        "licence": corpus["licence"],
    }
    scores = {
        "held-out noun + noun compounds, gold cut found": round(found, 2),
        "held-out simple words split": round(false, 2),
    }
    model_folder.write_card(
        folder, {"job": "compounds", "language": recipe.config["language"], **facts, "scores": scores}
    )


def system_folder(recipe: Recipe, name: str) -> Path:
    return recipe.exp / "systems" / name


def _decode(recipe: Recipe, compounds: Product, system: dict, folder: Path) -> None:
    """Decode with a bigram, and rescore with a trigram of the same units."""
    compounds.build()
    text, letters = lowered(sentences(recipe, ("train",))), kaldi.read_letters(gmm_folder(recipe))
    counts = Counter(word for sentence in text for word in sentence)
    found = sure_splits(Compounds(compounds.folder).splitter, list(counts))
    splits = select(found, counts, system["rule"], system.get("limit"), lambda part: len(letters.spell(part)))
    units = [rewritten(sentence, splits) for sentence in text]
    bigram, trigram = estimate(units, 2, min_count=2), estimate(units, 3)
    write_arpa(bigram, folder / "bigram.arpa")
    symbols = Symbols(dict(enumerate(bigram.vocabulary[3:], 1)))
    clips = spoken_clips(recipe, ["dev", "test"])
    kaldi.decode(clips, gmm_folder(recipe), bigram.vocabulary[3:], folder / "bigram.arpa", folder / "first.ark")
    archive = Archive(symbols, acoustic_scale=kaldi.ACOUSTIC_SCALE)

    def second_pass(lattice: Lattice) -> Lattice:
        bare = without_lm(lattice, words_in(bigram, lattice, symbols), bigram)[0]
        return replace(rescored(bare, words_in(trigram, bare, symbols), trigram), key=clips[int(lattice.key)].recording)

    archive.write(
        (second_pass(each).pruned(kaldi.LATTICE_BEAM) for each in archive.read(folder / "first.ark")), folder / "lat.gz"
    )
    for by_product in ("first.ark", "bigram.arpa"):
        (folder / by_product).unlink()
    symbols.write(folder / "words.txt")
    trigram.save(folder / "lm.npz")
    (folder / "splits.json").write_text(json.dumps(splits))


def read_system(recipe: Recipe, name: str) -> tuple[list[Lattice], Symbols, NgramTable]:
    folder = system_folder(recipe, name)
    archive = Archive(Symbols.read(folder / "words.txt"), acoustic_scale=kaldi.ACOUSTIC_SCALE)
    return list(archive.read(folder / "lat.gz")), archive.symbols, NgramTable.load(folder / "lm.npz")


def _best_words(recipe: Recipe, needed: list[Product], batch: str, folder: Path) -> None:
    """The condition's 1-best: the main system's, with its compounds joined."""
    for product in needed:
        product.build()
    hypotheses = [t for t in _joined(recipe) if t.recording in recipe.batches[batch]]
    write_cuts(folder / CUTS, hypotheses)


@cache
def _joined(recipe: Recipe) -> list:
    lattices, symbols, _ = read_system(recipe, recipe.config["compounds"]["main"])
    return list(map(Compounds(recipe.exp / "compounds").join, best_paths(lattices, symbols)))


def products(recipe: Recipe) -> list[Product]:
    settings = recipe.config["compounds"]
    if not (conditions := [name for name, recogniser in recipe.config["recognisers"].items() if recogniser == "kaldi"]):
        return []
    if not settings["gold"] or settings["main"] not in settings["systems"]:
        raise ProsodyError("the recogniser kaldi needs compounds.gold, and compounds.main among compounds.systems")
    compounds = Product(
        recipe.exp / "compounds",
        lambda: (require(recipe.prepared, "prepare"), settings["gold"]),
        partial(_train_compounds, recipe),
    )

    def inputs(system: dict) -> object:
        return compounds.inputs(), require(gmm_folder(recipe), "decode"), system

    systems = {
        name: Product(system_folder(recipe, name), partial(inputs, system), partial(_decode, recipe, compounds, system))
        for name, system in settings["systems"].items()
    }
    main = systems[settings["main"]]
    best = [
        Product(decoded(recipe, condition, batch), main.inputs, partial(_best_words, recipe, [compounds, main], batch))
        for condition in conditions
        for batch in recipe.batches
    ]
    return [compounds, *systems.values(), *best]
