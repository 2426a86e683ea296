"""Stage 1: run the recipe's recognisers over its audio."""

from functools import partial
from importlib import import_module
from pathlib import Path

from prosody.errors import ProsodyError
from prosody.formats.manifests import write_cuts
from prosody.recipe.products import Product
from prosody.recipe.workspace import CUTS, Recipe

RECOGNISERS = {"pocketsphinx": "sphinx", "wav2vec2": "wav2vec2"}


def decoded(recipe: Recipe, condition: str, batch: str) -> Path:
    return recipe.data / "decoded" / condition / batch


def _inputs(recipe: Recipe, recogniser: str, batch: str) -> object:
    return recogniser, [(name, recipe.index["recordings"][name]["audio"]) for name in recipe.batches[batch]]


def _decode(recipe: Recipe, recogniser: str, batch: str, folder: Path) -> None:
    module = import_module(f"prosody.recognisers.{RECOGNISERS[recogniser]}")
    hypotheses = []
    for channel in recipe.prepared_cuts("ref", batch):
        if channel.audio is None:
            raise ProsodyError(f"{channel.recording} has no audio to decode; set corpus.audio")
        print(f"decoding {channel.recording}", flush=True)
        hypotheses.append(module.recognise(channel.recording, channel.channel, channel.audio, folder))
    write_cuts(folder / CUTS, hypotheses)


def products(recipe: Recipe) -> list[Product]:
    recognisers = recipe.config["recognisers"]
    if unknown := set(recognisers.values()) - {*RECOGNISERS, "k2", "kaldi"}:
        raise ProsodyError(f"unknown recogniser {unknown.pop()}; there are {', '.join(RECOGNISERS)}, k2 and kaldi")
    return [
        Product(
            decoded(recipe, condition, batch),
            partial(_inputs, recipe, recogniser, batch),
            partial(_decode, recipe, recogniser, batch),
        )
        for condition, recogniser in recognisers.items()
        for batch in recipe.batches
        if recogniser in RECOGNISERS
    ]
