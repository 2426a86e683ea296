"""Recompose the compounds in each system's output, and redo Berton's tables.

Gains are counted against the last system before that keeps words whole. The output has results.md, and for
segment_lattices.sh the main system's recomposed lat.gz, with words.txt, segments, frame_shift and acoustic_scale.

example:
  local/german/recompose.sh --main frequency data/prepared exp/compounds exp/systems/{words,frequency} exp/recomposed
"""

import sys
from argparse import Namespace
from pathlib import Path

from local.german.experiment import Experiment, Outputs, without_pauses
from local.german.folders import LATTICES, WORDS, System, compound_model_card, gmm_archive, system_files
from local.german.text import corpus_files
from prosody.compounds.joiner import BERTONS_METHODS
from prosody.compounds.lattices import recompose
from prosody.compounds.model import Compounds
from prosody.lattice.graph import Lattice
from prosody.lattice.jobs import best_paths
from prosody.lattice.symbols import Symbols
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.recognisers import kaldi
from prosody.scoring.metrics import sign_test
from prosody.scoring.tables import p_value, table
from prosody.transcripts.transcript import Transcript

Row = list[object]
_LM_HEADER = ("system", "vocabulary", "change, %", "OOV, %", "perplexity", "per whole word")
_ACCURACY_HEADER = (
    "system",
    "not recomposed",
    "Berton: arcs and word LM",
    "our classifier",
    "fewer errors than whole words, %",
    "p",
)


def _gain(errors: Array, baseline: Array | None) -> Row:
    """Against the whole-word system, with the sign test over clips."""
    if baseline is None or not baseline.any():
        return ["", ""]
    *_, probability = sign_test(errors < baseline, errors > baseline)
    return [100 * float(1 - errors.sum() / baseline.sum()), p_value(probability)]


def _unseen_table(experiment: Experiment, outputs: Outputs, in_lattices: list[Transcript]) -> str:
    models = {"none: known compounds only": outputs.known_only}
    for method in BERTONS_METHODS:
        models[method] = experiment.by_berton(outputs.known_only, method)
    models |= {
        "ours, without pauses": experiment.by_classifier(without_pauses(outputs.as_decoded), outputs.joiner),
        "ours": outputs.by_classifier,
        "ours, in the lattices": in_lattices,
    }
    rows = [(name, experiment.test.accuracy(found), experiment.test.recovered(found)) for name, found in models.items()]
    return table(("model", "word accuracy", "recovered, %"), rows)


def _write_lattices(lattices: list[Lattice], symbols: Symbols, folder: Path) -> None:
    gmm_archive(symbols).write(lattices, folder / LATTICES, "kaldi")
    symbols.write(folder / WORDS)
    segments = (f"{lattice.key} {lattice.key} 0 {lattice.time[-1]:.2f}\n" for lattice in lattices)
    (folder / "segments").write_text("".join(segments), "utf-8")
    (folder / "frame_shift").write_text(f"{kaldi.FRAME_SHIFT}\n")
    (folder / "acoustic_scale").write_text(f"{kaldi.ACOUSTIC_SCALE}\n")


def _recompose(experiment: Experiment, systems: dict[str, Path], main: str, folder: Path) -> None:
    test, baseline = experiment.test, None
    lm_rows: list[Row] = []
    accuracy_rows: list[Row] = []
    for name, path in systems.items():
        print(f"recomposing {name}", flush=True)
        system = System.read(path)
        lm_rows.append([name, *experiment.language_model_figures(system)])
        if system.keeps_words_whole:
            if name == main:
                raise ProsodyError(f"the main system {name} keeps all words whole; name one that splits compounds")
            best = best_paths(system.lattices, system.symbols)
            baseline, accuracy = test.errors(best), test.accuracy(best)
            accuracy_rows.append([name, accuracy, accuracy, "", "", ""])
            continue
        outputs = experiment.outputs(system)
        accuracies = map(test.accuracy, (outputs.as_decoded, outputs.known_only, outputs.by_classifier))
        accuracy_rows.append([name, *accuracies, *_gain(test.errors(outputs.by_classifier), baseline)])
        if name == main:
            lattices = [recompose(lattice, system.symbols, outputs.joiner) for lattice in system.lattices]
            _write_lattices(lattices, system.symbols, folder)
            unseen_table = _unseen_table(experiment, outputs, best_paths(lattices, system.symbols))
    tables = {
        f"Vocabularies and trigram models, on {test.word_count:,} test words": table(_LM_HEADER, lm_rows),
        "Word accuracy, in percent": table(_ACCURACY_HEADER, accuracy_rows),
        f"The {test.unseen_count} unseen compounds, in the system {main}": unseen_table,
    }
    (folder / "results.md").write_text("\n".join(f"### {title}\n\n{own}" for title, own in tables.items()), "utf-8")


def plan(options: Namespace, config: Config) -> step.Work:
    systems = {path.resolve().name: path for path in options.systems}
    main = options.main or config.compounds.main
    if main is None or main not in systems:
        raise ProsodyError(f"--main or compounds.main must name one of the systems: {', '.join(systems)}")
    reads = [*corpus_files(options.prepared), compound_model_card(options.compounds)]
    reads += [file for path in systems.values() for file in system_files(path)]

    def make(output: step.Output) -> None:
        _recompose(Experiment(options.prepared, Compounds(options.compounds).splitter), systems, main, output.folder)

    return step.Work(make, reads, [list(systems), main])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("prepared", type=Path, help="from prepare.sh")
    parser.add_argument("compounds", type=Path, help="from train_compounds.sh")
    parser.add_argument("systems", type=Path, nargs="+", help="from decode_system.sh")
    parser.add_argument("--main", metavar="NAME", help="the system whose lattices are kept (default: compounds.main)")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
