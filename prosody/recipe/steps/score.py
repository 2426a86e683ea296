"""Write the tables and the HTML report. Folders of one test set, as cross-validation gives them, are pooled.

The output has results.md, results.json, report.html and summary.txt.

example:
  steps/score.sh exp/output/ref exp/output/asr exp/output/asr.lattices exp/results
"""

import json
import sys
from argparse import Namespace
from pathlib import Path

from prosody.recipe import applied, step
from prosody.recipe.config import Config
from prosody.recipe.reported import condition_of
from prosody.recipe.results import Results, model_table
from prosody.report.contents import Contents
from prosody.report.page import write_report

_AUDIO_HOURS = 2
_SHOWN_SENTENCES = 12


def _places(folders: list[Path], output: Path) -> str:
    places = {"Transcripts": f"{folders[0]}/segmented.{{txt,tsv}}"}
    if lattices := [folder / "lattices" for folder in folders if (folder / "lattices").exists()]:
        places["Lattices with sentence units"] = str(lattices[0])
    places |= {"Report": str(output / "report.html"), "All figures": str(output / "results.md")}
    return "".join(f"{what}: {place}\n" for what, place in places.items())


def _score(options: Namespace, config: Config, tables: list[Path], usage: list[Path], folder: Path) -> None:
    by_set: dict[str, list[Path]] = {}
    for path in options.applied:
        by_set.setdefault(applied.Applied.read(path).dataset, []).append(path)
    results = {dataset: Results.read(dataset, paths) for dataset, paths in by_set.items()}
    figures = {dataset: found.figures() for dataset, found in results.items()}
    main_set = "asr" if "asr" in results else next(iter(results))
    chosen = [applied.Applied.read(path).model for path in by_set[main_set] if (path / applied.TRUTH).exists()]
    which = f"exp/final is {chosen[0]}." if len(chosen) == 1 else f"The folds' final models are {', '.join(chosen)}."
    note = " ".join(filter(None, [which, config.corpus.note])) + "\n"
    model_tables = {dataset: model_table(dataset, own) for dataset, own in figures.items()}
    details = "\n".join(f"{model_tables[name]}\n{found.details(config.compare)}" for name, found in results.items())
    others = "".join(f"\n{path.read_text('utf-8')}" for path in tables)
    (folder / "results.json").write_text(json.dumps(figures, indent=1))
    (folder / "results.md").write_text(f"{note}\n{details}{others}", "utf-8")

    conditions = [condition_of(name, results[name]) for name in sorted(results, key=lambda name: name != main_set)]
    title, shares = options.output.resolve().parent.parent.name, json.loads(usage[0].read_bytes()) if usage else {}
    write_report(folder / "report.html", Contents(title, conditions, _AUDIO_HOURS, note, shares))
    first = results[main_set].comparisons[0].hypothesis
    sample = "".join(f"  {sentence.text}\n" for sentence in first.sentences()[:_SHOWN_SENTENCES])
    summary = [
        f"The start of {first.recording} ({main_set}), segmented:\n{sample}",
        _places(by_set[main_set], options.output),
        *model_tables.values(),
        others + note,
    ]
    (folder / "summary.txt").write_text("\n".join(summary), "utf-8")


def plan(options: Namespace, config: Config) -> step.Work:
    folders = [step.require(folder, applied.APPLY) for folder in options.applied]
    tables = [folder / "results.md" for folder in options.tables]
    usage = sorted(options.trees.glob("parts/*/usage.json")) if options.trees else []
    return step.Work(
        lambda output: _score(options, config, tables, usage, output.folder),
        [*folders, *tables, *usage],
        [config.compare, config.corpus.note],
    )


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("applied", type=Path, nargs="+", help="from apply.sh and segment_lattices.sh")
    parser.add_argument("--tables", type=Path, action="append", default=[], metavar="DIR", help="add its results.md")
    parser.add_argument("--trees", type=Path, metavar="DIR", help="a model whose use of features the report shows")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
