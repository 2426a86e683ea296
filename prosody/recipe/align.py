"""Stage 2: times for the reference's words, and the reference's boundaries for the recognisers' words."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from prosody.formats.manifests import read_cuts, write_cuts
from prosody.recipe.decode import decoded
from prosody.recipe.gmm import gmm_folder, with_letter_times
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import CUTS, Recipe
from prosody.scoring.alignment import with_hypothesis_times, with_reference_labels
from prosody.scoring.pairing import pair_channels
from prosody.transcript import Transcript
from prosody.words import without_non_words


def aligned(recipe: Recipe, batch: str) -> Path:
    """The folder has a manifest, CONDITION.jsonl.gz, for each condition."""
    return recipe.data / "aligned" / batch


def _inputs(recipe: Recipe, batch: str) -> object:
    decodings = {name: require(decoded(recipe, name, batch), "decode") for name in recipe.config["recognisers"]}
    aligner = (
        require(gmm_folder(recipe), "decode") if recipe.config["aligner"] == "letters" else recipe.config["aligner"]
    )
    return require(recipe.prepared, "prepare"), decodings, aligner, recipe.batches[batch]


def _timed(reference: Transcript, hypothesis: Transcript | None, aligner: str | None) -> Transcript:
    if reference.has_times or not len(reference):
        return reference
    hypothesis = hypothesis or Transcript.from_words([])
    if reference.audio is None or aligner is None:
        return with_hypothesis_times(reference, hypothesis)
    from prosody.recognisers.long_alignment import force_align

    print(f"aligning {reference.recording}", flush=True)
    return force_align(reference, hypothesis)


def _align(recipe: Recipe, batch: str, folder: Path) -> None:
    references = [
        t
        for t in map(without_non_words, recipe.prepared_cuts("ref", batch))
        if len(t) or recipe.config["task"] != "sentences"
    ]
    hypotheses = {name: recipe.prepared_cuts(name, batch) for name in recipe.index["hypotheses"]}
    hypotheses |= {name: read_cuts(decoded(recipe, name, batch) / CUTS) for name in recipe.config["recognisers"]}
    paired = {
        name: {
            reference.key: replace(without_non_words(hypothesis), channel=reference.channel, audio=reference.audio)
            for reference, hypothesis in pair_channels(references, transcripts)
            if hypothesis is not None
        }
        for name, transcripts in hypotheses.items()
    }
    anchor = next(iter(paired.values()), {})
    if recipe.config["aligner"] == "letters":
        references = with_letter_times(recipe, references)
    else:
        references = [_timed(t, anchor.get(t.key), recipe.config["aligner"]) for t in references]
    write_cuts(folder / "ref.jsonl.gz", references)
    for name, channels in paired.items():
        labelled = [with_reference_labels(channels[t.key], t) for t in references if channels.get(t.key)]
        write_cuts(folder / f"{name}.jsonl.gz", labelled)


def products(recipe: Recipe) -> list[Product]:
    return [
        Product(aligned(recipe, batch), partial(_inputs, recipe, batch), partial(_align, recipe, batch))
        for batch in recipe.batches
    ]
