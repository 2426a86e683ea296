"""A recipe's folder: its settings, where its data lies, and how the recordings are split."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from prosody.errors import ProsodyError
from prosody.formats.manifests import read_cuts
from prosody.recipe.config import load_config
from prosody.recipe.products import require
from prosody.transcript import Transcript, by_recording

CUTS = "cuts.jsonl.gz"
MAIN_FOLD = "main"
_BATCH_WORDS = {True: 1000, False: 100_000}  # with audio and without


@dataclass(frozen=True)
class Recipe:
    folder: Path
    overrides: Path | None = None
    corpus_dir: Path | None = None

    @cached_property
    def config(self) -> dict:
        own = self.folder / "conf/default.yaml"
        paths = ([own] if own.exists() else []) + ([self.overrides] if self.overrides else [])
        if not paths:
            raise ProsodyError(f"{own} does not exist; write it, or pass --config (see docs/new-corpus.md)")
        return load_config(*paths)

    @property
    def root(self) -> Path:
        return self.folder.parents[1]

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def exp(self) -> Path:
        return self.folder / "exp"

    @property
    def prepared(self) -> Path:
        return self.data / "prepared"

    @cached_property
    def index(self) -> dict:
        """What stage 0 found: the hypotheses' names, and each recording's part, size and audio."""
        require(self.prepared, "prepare")
        return json.loads((self.prepared / "index.json").read_text())

    @property
    def conditions(self) -> list[str]:
        has_own_data = bool(self.index["recordings"])
        return ["ref", *self.index["hypotheses"], *self.config["recognisers"]] if has_own_data else []

    @cached_property
    def batches(self) -> dict[str, list[str]]:
        """Recordings in groups that make a job's unit of work. They do not depend on the number of jobs."""
        batches: list[list[str]] = []
        words = float("inf")
        for recording, entry in self.index["recordings"].items():
            if words >= _BATCH_WORDS[bool(entry["audio"])]:
                batches.append([])
                words = 0
            batches[-1].append(recording)
            words += entry["words"]
        return {f"{number:04}": batch for number, batch in enumerate(batches, 1)}

    def prepared_cuts(self, name: str, batch: str) -> list[Transcript]:
        return [cut for recording in self.batches[batch] for cut in self._prepared(name).get(recording, [])]

    def _prepared(self, name: str) -> dict[str, list[Transcript]]:
        if name not in self._read:
            self._read[name] = by_recording(read_cuts(self.prepared / f"{name}.jsonl.gz"))
        return self._read[name]

    @cached_property
    def _read(self) -> dict[str, dict[str, list[Transcript]]]:
        return {}

    @property
    def folds(self) -> list[str]:
        return [MAIN_FOLD, *(str(number + 1) for number in range(self.config["split"]["folds"]))]

    @property
    def test_folds(self) -> list[str]:
        return self.folds[1:] or self.folds

    def parts(self, fold: str) -> dict[str, str]:
        """`train`, `dev` or `test` for each recording."""
        fixed = {recording: entry["part"] for recording, entry in self.index["recordings"].items()}
        if fold == MAIN_FOLD:
            return fixed
        split = self.config["split"]
        group = {name: (re.match(split["group"], name) or [name])[0] for name in fixed}
        groups = sorted(set(group.values()))
        if len(groups) < split["folds"]:
            raise ProsodyError(f"split.folds is {split['folds']}, but there are only {len(groups)} groups")
        held_out = groups[int(fold) - 1 :: split["folds"]]
        rest = [name for name in fixed if group[name] not in held_out]
        dev = set(rest[int(fold) % min(4, len(rest)) :: 4])
        return {name: "test" if group[name] in held_out else "dev" if name in dev else "train" for name in fixed}

    def model_folder(self, fold: str, name: str) -> Path:
        return self.exp / name if fold == MAIN_FOLD else self.exp / "folds" / fold / name

    def locate(self, dataset: str) -> tuple["Recipe", str]:
        """The recipe and condition that a name such as `ref` or `ami/ref` stands for.

        After it, `+no_audio` or `+no_times` withholds those from the models.
        """
        if dataset.partition("+")[2] not in ("", "no_audio", "no_times"):
            raise ProsodyError(f"a condition can be followed by +no_audio or +no_times, unlike {dataset}")
        corpus, _, condition = dataset.partition("+")[0].rpartition("/")
        recipe = Recipe(self.folder.with_name(corpus)) if corpus else self
        if condition not in recipe.conditions:
            known = ", ".join(recipe.conditions)
            raise ProsodyError(f"{recipe.folder.name} has no condition {condition}; it has {known}")
        return recipe, condition

    @property
    def borrowed(self) -> list[str]:
        """The other recipes whose data this one uses."""
        sections = [self.config, *self.config["models"].values(), *self.config["detectors"].values()]
        keys = ("train_on", "tune_on", "test_on", "k2_text")
        names = [name for section in sections for key in keys for name in section.get(key) or []]
        return sorted({name.split("/")[0] for name in names if "/" in name})
