"""Stage 11: the tables and the HTML report. Under cross-validation, the folds' test data is pooled."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from prosody import model_folder
from prosody.errors import ProsodyError
from prosody.formats.manifests import read_cuts
from prosody.recipe import study
from prosody.recipe.apply import output_folder, test_sets
from prosody.recipe.datasets import transcripts
from prosody.recipe.lattices import OUTPUTS
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import CUTS, MAIN_FOLD, Recipe
from prosody.report.page import Findings, write_report
from prosody.scoring.compare import Comparison, by_mark, compare, decisions, overall
from prosody.scoring.intervals import intervals
from prosody.scoring.metrics import Score, calibration_error, count, sign_test
from prosody.scoring.tables import interval, p_value, score_table, table
from prosody.transcript import Array, Transcript

_REPORTED_WORDS = 12_000  # about an hour of speech
_SHOWN_SENTENCES = 12


@dataclass(frozen=True)
class Results:
    """One test set. `posteriors` and `said` have a value for each scored word."""

    comparisons: list[Comparison]
    truth: Array
    posteriors: dict[str, Array]
    said: dict[str, Array]
    against_reference: dict[str, Score]


def _collect(recipe: Recipe, dataset: str) -> Results:
    comparisons: list[Comparison] = []
    references: list[Transcript] = []
    posteriors: dict[str, list[Array]] = defaultdict(list)
    paths: dict[str, list[Transcript]] = defaultdict(list)
    for fold in recipe.test_folds:
        folder = output_folder(recipe, dataset, fold)
        if not (tests := list(transcripts(recipe, dataset, fold, "test"))):
            continue
        segmented = read_cuts(folder / CUTS)
        comparisons += [Comparison(test, replace(own, audio=test.audio), test) for test, own in zip(tests, segmented)]
        references += transcripts(recipe, dataset[: dataset.find("/") + 1] + "ref", fold, "test")
        with np.load(folder / "posteriors.npz") as stored:
            for name in stored.files:
                posteriors[name].append(stored[name])
            if (folder / "lattices").exists():
                name = recipe.config["lattices"]["model"]
                said = (
                    np.split(stored[name] > 0.5, np.cumsum(list(map(len, tests))))
                    if name != "final"
                    else [s.units for s in segmented]
                )
                paths[f"1-best, {name}"] += [
                    replace(test, su=units.astype(np.int8)) for test, units in zip(tests, said)
                ]
                for output in OUTPUTS:
                    paths[output.replace("_", ", ")] += read_cuts(folder / output / "best_path.jsonl.gz")
    if not comparisons:
        raise ProsodyError(f"the condition {dataset} has no test data; see split.test")
    scored = np.concatenate([c.truth.is_scored for c in comparisons])
    pooled = {name: np.concatenate(parts)[scored] for name, parts in posteriors.items()}
    truth, final = decisions(comparisons)
    decided = {name: values > 0.5 for name, values in pooled.items()} | {"final": final}
    pooled["final"] = np.concatenate([c.hypothesis.su_prob for c in comparisons])[scored]  # type: ignore[arg-type, misc]
    hypotheses = paths or {"1-best, final": [comparison.hypothesis for comparison in comparisons]}
    return Results(
        comparisons, truth, pooled, decided, {n: overall(compare(references, h)) for n, h in hypotheses.items()}
    )


def _figures(results: Results) -> dict[str, Any]:
    truth, final = results.truth, results.said["final"]
    models = {
        name: count(truth, said).as_dict()
        | {"intervals": intervals(truth, said), "p": sign_test(said == truth, final == truth)[2]}
        for name, said in results.said.items()
    }
    return {
        "models": models,
        "calibration_error": calibration_error(results.posteriors["final"], truth),
        "marks": {name: score.as_dict() for name, score in by_mark(results.comparisons).items()},
        "against_reference": {name: score.as_dict() for name, score in results.against_reference.items()},
    }


def _model_table(dataset: str, figures: dict[str, Any]) -> str:
    models, final = figures["models"], figures["models"]["final"]
    wer = next(iter(figures["against_reference"].values()))["wer"]
    rows = [("chance", 100.0, "", final["chance"], 0.0, "", "")] + [
        (
            name,
            m["nist"],
            interval(m["intervals"]["nist"]),
            m["ber"],
            m["f"],
            interval(m["intervals"]["f"]),
            p_value(m["p"]) * (name != "final"),
        )
        for name, m in models.items()
    ]
    heading = f"### {dataset}: {final['words']:,} words, {final['boundaries']:,} boundaries" + f", WER {wer:.1f}" * (
        wer > 0
    )
    text = f"{heading}\n\n" + table(
        ("model", "NIST", "95% interval", "BER", "F", "95% interval", "p against final"), rows
    )
    if len(paths := figures["against_reference"]) > 1:
        rows_of_paths = [(name, path["nist"], path["ber"], path["f"], path["wer"]) for name, path in paths.items()]
        text += "\n" + table(("best path of", "NIST", "BER", "F", "WER"), rows_of_paths)
    return text


def _details(recipe: Recipe, results: Results, figures: dict[str, Any]) -> str:
    text = score_table("final: type or mark", by_mark(results.comparisons))
    if pairs := [pair for pair in recipe.config["compare"] if set(pair) <= set(results.said)]:
        tests = [sign_test(*(results.said[name] == results.truth for name in pair)) for pair in pairs]
        rows = [(" against ".join(pair), first, second, p_value(p)) for pair, (first, second, p) in zip(pairs, tests)]
        text += "\n" + table(("sign test", "only the first right", "only the second right", "p"), rows)
    return text + f"\nCalibration error of final: {figures['calibration_error']:.2f} points.\n"


def _study_tables(recipe: Recipe) -> str:
    text = ""
    for name, systems in json.loads((study.study_folder(recipe) / "speakers.json").read_text()).items():
        rows = [(system, s["ber"], s["nist"], s["f"], p_value(s["p"])) for system, s in systems.items()]
        chance = ("chance", next(iter(systems.values()))["chance"], 100.0, 0.0, "")
        text += f"\n### Speaker adaptation: {name}\n\n" + table(
            ("system", "BER", "NIST", "F", "p against the first"), [chance, *rows]
        )
    return text


def _feature_usage(recipe: Recipe) -> dict[str, float]:
    paths = [
        recipe.model_folder(MAIN_FOLD, name) / "parts" / name / "usage.json" for name in ("trees", "trees_selected")
    ]
    return next((json.loads(path.read_text()) for path in reversed(paths) if path.exists()), {})


def _earlier_tables(recipe: Recipe) -> list[Path]:
    """What the aligner and the compound stages measured."""
    return [path for name in ("gmm", "compounds", "recomposed") for path in (recipe.exp / name).glob("results.md")]


def _score(recipe: Recipe, folder: Path) -> None:
    results = {dataset: _collect(recipe, dataset) for dataset in test_sets(recipe)}
    figures = {dataset: _figures(found) for dataset, found in results.items()}
    chosen = model_folder.read_card(recipe.model_folder(MAIN_FOLD, "final"))["segmenter"]
    notes = [
        f"exp/final is {chosen}." + " Each fold chooses its own." * bool(recipe.folds[1:]),
        recipe.config["corpus"]["note"],
    ]
    note, tables = " ".join(filter(None, notes)) + "\n", {d: _model_table(d, f) for d, f in figures.items()}
    details = "\n".join(tables[d] + "\n" + _details(recipe, results[d], figures[d]) for d in results)
    earlier = "".join(f"\n{path.read_text('utf-8')}" for path in _earlier_tables(recipe))
    (folder / "results.json").write_text(json.dumps(figures, indent=1))
    (folder / "results.md").write_text(
        f"{note}\n{details}" + (_study_tables(recipe) if study.products(recipe) else "") + earlier, "utf-8"
    )

    dataset = "asr" if "asr" in results else next(iter(results))
    shown = results[dataset]
    sizes = np.cumsum([len(comparison.truth) for comparison in shown.comparisons])
    comparisons = shown.comparisons[: max(1, int(np.searchsorted(sizes, _REPORTED_WORDS)))]
    models = {name: count(shown.truth, said) for name, said in shown.said.items()}
    curves: dict[str, tuple[Array, Array]] = {
        name: (shown.posteriors[name], shown.truth)
        for name in ("final", "hmm_words", "trees", "pause")
        if name in models
    }
    findings = Findings(
        f"{recipe.folder.name}, {dataset}", models, curves, shown.comparisons, _feature_usage(recipe), note
    )
    write_report(folder / "report.html", [c.hypothesis for c in comparisons], [c.truth for c in comparisons], findings)

    outputs = [output_folder(recipe, name, fold) for name in results for fold in recipe.test_folds]
    places = [f"Transcripts: {output_folder(recipe, dataset, recipe.test_folds[0])}/segmented.{{txt,tsv}}"]
    places += [f"Lattices with sentence units: {out / 'lattices'}" for out in outputs if (out / "lattices").exists()][
        :1
    ]
    places += [
        f"{what}: {recipe.exp / path}"
        for what, path in (("Report", "results/report.html"), ("All figures", "results/results.md"), ("Model", "final"))
    ]
    sample = "\n".join(f"  {s.text}" for s in comparisons[0].hypothesis.sentences()[:_SHOWN_SENTENCES])
    summary = [
        f"The start of {comparisons[0].truth.recording} ({dataset}), segmented:\n{sample}\n",
        "\n".join(places) + "\n",
        *tables.values(),
        earlier + note,
    ]
    (folder / "summary.txt").write_text("\n".join(summary), "utf-8")


def _inputs(recipe: Recipe) -> object:
    folders = [output_folder(recipe, dataset, fold) for dataset in test_sets(recipe) for fold in recipe.test_folds]
    folders += [product.folder for product in study.products(recipe)]
    folders += [path.parent for path in _earlier_tables(recipe)]
    return ([require(folder, "apply") for folder in folders], recipe.config["compare"], recipe.config["corpus"]["note"])


def products(recipe: Recipe) -> list[Product]:
    return [Product(recipe.exp / "results", partial(_inputs, recipe), partial(_score, recipe))]
