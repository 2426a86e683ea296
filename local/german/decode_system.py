"""Decode the development and test audio with a bigram, and rescore with a trigram of the same words or parts.

The output's name picks the config's system of that name, whose rule says which compounds are split; --rule takes
its place. The output has lat.gz, words.txt, the trigram lm.npz, splits.json and system.yaml.

example:
  local/german/decode_system.sh --rule frequency --limit 15 data/prepared exp/gmm exp/compounds exp/systems/frequency
"""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from local.german.folders import System, compound_model_card, gmm_archive, spoken_vocabulary
from local.german.text import DECODED_PARTS, cased_sentences, corpus_files, sure_splits
from prosody.compounds.model import Compounds
from prosody.compounds.selection import LIMITS, rewritten, select
from prosody.lattice.graph import Lattice
from prosody.lattice.rescoring import rescored, without_lm, words_in
from prosody.lattice.symbols import Symbols
from prosody.lm.arpa import write_arpa
from prosody.lm.table import NgramTable
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.recipe import layout, step
from prosody.recipe.clips import spoken_clips
from prosody.recipe.config import CompoundSystem, Config
from prosody.recognisers import kaldi
from prosody.training.compounds.text import lowered, word_counts
from prosody.training.estimate import estimate


def _second_pass(lattice: Lattice, symbols: Symbols, bigram: NgramTable, trigram: NgramTable) -> Lattice:
    bare, _ = without_lm(lattice, words_in(bigram, lattice, symbols), bigram)
    return rescored(bare, words_in(trigram, bare, symbols), trigram).pruned(kaldi.LATTICE_BEAM)


def _decode(prepared: Path, gmm: Path, compounds: Path, settings: CompoundSystem, output: step.Output) -> None:
    if not (clips := spoken_clips(prepared, DECODED_PARTS)):
        raise ProsodyError(f"{prepared} has no development or test audio to decode")
    text, letters = lowered(cased_sentences(prepared, "train")), kaldi.read_letters(gmm)
    counts = word_counts(text)
    found = sure_splits(Compounds(compounds).splitter, counts)
    splits = select(found, counts, settings.rule, settings.limit, lambda part: len(letters.spell(part)))
    units = [rewritten(sentence, splits) for sentence in text]
    bigram, trigram = estimate(units, 2, min_count=2), estimate(units, 3)

    vocabulary, arpa, first_pass = spoken_vocabulary(bigram), output.scratch / "lm.arpa", output.scratch / "first.ark"
    write_arpa(bigram, arpa)
    kaldi.decode(clips, gmm, vocabulary, arpa, first_pass)
    symbols = Symbols(dict(enumerate(vocabulary, 1)))
    lattices = [
        replace(_second_pass(lattice, symbols, bigram, trigram), key=clips[int(lattice.key)].recording)
        for lattice in gmm_archive(symbols).read(first_pass)
    ]
    System(settings, splits, trigram, symbols, lattices).write(output.folder)


def _settings(options: Namespace, config: Config) -> CompoundSystem:
    name = options.output.resolve().name
    settings = CompoundSystem(options.rule) if options.rule else config.compounds.systems.get(name)
    if settings is None:
        raise ProsodyError(f"compounds.systems has no system {name}; pass --rule, or name the output otherwise")
    return settings if options.limit is None else changed(settings, limit=options.limit)


def plan(options: Namespace, config: Config) -> step.Work:
    settings, files = _settings(options, config), corpus_files(options.prepared)
    step.require(options.gmm / "final.mdl", layout.DECODE)
    return step.Work(
        lambda output: _decode(options.prepared, options.gmm, options.compounds, settings, output),
        [*files, options.gmm, compound_model_card(options.compounds)],
        settings,
    )


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("prepared", type=Path, help="from prepare.sh")
    parser.add_argument("gmm", type=Path, help="from train_gmm.sh --train-only")
    parser.add_argument("compounds", type=Path, help="from train_compounds.sh")
    parser.add_argument("--rule", choices=LIMITS, help="as in `prosody compound rewrite`; none keeps all words whole")
    parser.add_argument("--limit", type=float, help="the rule's limit")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
