"""`prosody score`."""

import json
from argparse import Namespace
from typing import Any

import numpy as np

from prosody.formats import read
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import write_text
from prosody.scoring.compare import Comparison, by_label, by_mark, by_speaker, compare, decisions, overall
from prosody.scoring.intervals import intervals
from prosody.scoring.metrics import sign_test
from prosody.scoring.tables import interval, p_value, score_table, table
from prosody.transcripts.words import token_of

_FIGURES = {
    "ber": "BER",
    "nist": "NIST error",
    "nist_with_types": "NIST error with types",
    "precision": "precision",
    "recall": "recall",
    "f": "F",
    "dser": "DSER",
    "wer": "WER",
    "chance": "chance BER",
}


def _sign_test(first: list[Comparison], second: list[Comparison]) -> dict[str, Any]:
    if any(list(map(token_of, a.truth.words)) != list(map(token_of, b.truth.words)) for a, b in zip(first, second)):
        raise ProsodyError("the sign test needs both systems to have segmented the same words")
    right = [np.equal(*decisions(comparisons)) for comparisons in (first, second)]
    only_first, only_second, p = sign_test(*right)
    return {
        "only_first_right": only_first,
        "only_second_right": only_second,
        "p": p,
        "second": overall(second).as_dict(),
    }


def run(options: Namespace) -> None:
    reference = read(options.reference, boundaries=options.boundaries)
    comparisons = compare(reference, read(options.hypothesis, boundaries=options.boundaries))
    figures, bounds = overall(comparisons).as_dict(), intervals(*decisions(comparisons))
    tables = {"marks": by_mark(comparisons)} | ({"speakers": by_speaker(comparisons)} if options.by_speaker else {})
    if labels := {name: score for name, score in by_label(comparisons).items() if score.boundaries or score.errors}:
        tables["labels"] = labels
    test = options.compare and _sign_test(
        comparisons, compare(reference, read(options.compare, boundaries=options.boundaries))
    )
    if (options.format or options.output.rpartition(".")[2]) == "json":
        details = {title: {name: score.as_dict() for name, score in scores.items()} for title, scores in tables.items()}
        result = {**figures, "intervals": bounds, **details, **({"sign_test": test} if test else {})}
        write_text(options.output, json.dumps(result, indent=1) + "\n")
        return
    rows = [
        (label, float(figures[name]), interval(bounds[name]) if name in bounds else "")
        for name, label in _FIGURES.items()
    ]
    parts = [
        "{words} words, {boundaries} boundaries: {hits} hits, {misses} misses, {false_alarms} false alarms\n".format(
            **figures
        ),
        table(("figure", "%", "95% interval"), rows),
        *(score_table(title, scores) for title, scores in tables.items() if scores),
    ]
    if test:
        parts.append(
            f"The second system has NIST error {test['second']['nist']:.2f}. Sign test: only the first is right at "
            f"{test['only_first_right']} words, only the second at {test['only_second_right']}; "
            f"p is {p_value(test['p'])}.\n"
        )
    write_text(options.output, "\n".join(parts))
