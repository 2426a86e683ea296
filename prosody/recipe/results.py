"""One test set's results, pooled over the folds, and their figures and tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jiwer
import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import applied
from prosody.recipe.cuts import CUTS, read_cuts
from prosody.scoring.compare import Comparison, by_mark, compare, decisions, overall
from prosody.scoring.intervals import intervals
from prosody.scoring.metrics import calibration_error, count, sign_test
from prosody.scoring.pairing import pair_channels
from prosody.scoring.tables import interval, p_value, score_table, table
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_line

FINAL = "final"
Figures = dict[str, Any]


def word_error_rate(references: Sequence[Transcript], hypotheses: Sequence[Transcript]) -> float:
    """In percent. A channel that was not recognised counts as deleted."""
    pairs = list(pair_channels(references, hypotheses))
    said = [token_line(own.words if own else []) for own, _ in pairs]
    heard = [token_line(paired.words if paired else []) for _, paired in pairs]
    return round(100 * jiwer.wer(said, heard), 4)


@dataclass(frozen=True)
class Results:
    """`posteriors` and `said` have a value for each scored word. `paths` has the figures of whole transcripts."""

    comparisons: list[Comparison]
    truth: Array
    posteriors: dict[str, Array]
    said: dict[str, Array]
    paths: dict[str, Figures]

    @classmethod
    def read(cls, dataset: str, folders: Sequence[Path]) -> "Results":
        comparisons: list[Comparison] = []
        references: list[Transcript] = []
        posteriors: dict[str, list[Array]] = defaultdict(list)
        paths: dict[str, list[Transcript]] = defaultdict(list)
        for folder in folders:
            for name, file in applied.Applied.read(folder).paths.items():
                paths[name] += read_cuts(folder / file)
            if not (folder / applied.TRUTH).exists():
                continue
            pairs = zip(read_cuts(folder / applied.TRUTH), read_cuts(folder / CUTS))
            comparisons += [Comparison(truth, replace(own, audio=truth.audio), truth) for truth, own in pairs]
            references += read_cuts(folder / applied.REFERENCES)
            with np.load(folder / applied.POSTERIORS) as stored:
                for name in stored.files:
                    posteriors[name].append(stored[name])
        if not comparisons:
            raise ProsodyError(f"the condition {dataset} has no test data; see split.test")
        scored = np.concatenate([comparison.truth.is_scored for comparison in comparisons])
        pooled = {name: np.concatenate(parts)[scored] for name, parts in posteriors.items()}
        truth, final = decisions(comparisons)
        said = {name: values > 0.5 for name, values in pooled.items()} | {FINAL: final}
        pooled[FINAL] = np.concatenate([np.asarray(c.hypothesis.su_prob) for c in comparisons])[scored]
        transcripts = paths or {f"1-best, {FINAL}": [comparison.hypothesis for comparison in comparisons]}
        figures = {
            name: overall(compare(references, own)).as_dict() | {"wer": word_error_rate(references, own)}
            for name, own in transcripts.items()
        }
        return cls(comparisons, truth, pooled, said, figures)

    def _sign_test(self, first: str, second: str) -> tuple[int, int, float]:
        return sign_test(self.said[first] == self.truth, self.said[second] == self.truth)

    def figures(self) -> Figures:
        models = {}
        for name, said in self.said.items():
            *_, probability = self._sign_test(name, FINAL)
            models[name] = count(self.truth, said).as_dict() | {
                "intervals": intervals(self.truth, said),
                "p": probability,
            }
        return {
            "models": models,
            "calibration_error": calibration_error(self.posteriors[FINAL], self.truth),
            "marks": {name: score.as_dict() for name, score in by_mark(self.comparisons).items()},
            "against_reference": self.paths,
        }

    def details(self, compared: Sequence[tuple[str, str]]) -> str:
        text = score_table("final: type or mark", by_mark(self.comparisons))
        if tests := {pair: self._sign_test(*pair) for pair in compared if set(pair) <= set(self.said)}:
            rows = [(" against ".join(pair), first, second, p_value(p)) for pair, (first, second, p) in tests.items()]
            text += "\n" + table(("sign test", "only the first right", "only the second right", "p"), rows)
        return (
            text
            + f"\nCalibration error of final: {calibration_error(self.posteriors[FINAL], self.truth):.2f} points.\n"
        )


def _model_row(name: str, model: Figures) -> tuple[object, ...]:
    nist, f = (interval(model["intervals"][figure]) for figure in ("nist", "f"))
    return name, model["nist"], nist, model["ber"], model["f"], f, "" if name == FINAL else p_value(model["p"])


def model_table(dataset: str, figures: Figures) -> str:
    final, paths = figures["models"][FINAL], figures["against_reference"]
    text = f"### {dataset}: {final['words']:,} words, {final['boundaries']:,} boundaries"
    if wer := next(iter(paths.values()))["wer"]:
        text += f", WER {wer:.1f}"
    rows = [
        ("chance", 100.0, "", final["chance"], 0.0, "", ""),
        *(_model_row(*item) for item in figures["models"].items()),
    ]
    text += "\n\n" + table(("model", "NIST", "95% interval", "BER", "F", "95% interval", "p against final"), rows)
    if len(paths) > 1:
        rows = [(name, path["nist"], path["ber"], path["f"], path["wer"]) for name, path in paths.items()]
        text += "\n" + table(("best path of", "NIST", "BER", "F", "WER"), rows)
    return text
