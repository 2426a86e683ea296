"""Answers to what steps/stages.sh must know of the config and the data, one on each line."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import layout
from prosody.recipe.config import Config, load_config
from prosody.recipe.datasets import DataFolder
from prosody.recipe.lineup import Lineup, Stage, in_order
from prosody.recipe.set_names import CONDITION
from prosody.recipe.stamps import is_from_a_run
from prosody.recipe.step import exit_status, require


class Questions:
    def __init__(self, config: Config, data: Path) -> None:
        self._config, self._data = config, data

    def _aligned(self) -> Path:
        require(self._data / "prepared", layout.PREPARE)
        return require(self._data / "aligned", layout.ALIGN)

    def _lineup(self) -> Lineup:
        self._aligned()
        return Lineup(self._config, DataFolder(self._data / "train"))

    def own_stages(self) -> Iterable[str]:
        """The files with the stages that only some recipes have, and last the user's."""
        config = self._config
        in_order(config.models)  # a cycle is found before any work
        wanted = {
            "local/german/stages.sh": config.conditions_of("kaldi"),
            "local/icsi/stages.sh": config.ablations and config.speaker_study,
            "local/events/detector_stages.sh": config.task == "detectors",
            "local/events/question_stages.sh": config.task == "questions",
        }
        if config.stages and not Path(config.stages).is_file():
            raise ProsodyError(f"cannot read {config.stages}, which `stages` names: No such file")
        return [*(path for path, is_wanted in wanted.items() if is_wanted), *filter(None, [config.stages])]

    def borrowed(self) -> Iterable[str]:
        return self._config.borrowed

    def folds(self) -> Iterable[str]:
        return map(str, range(1, self._config.split.folds + 1))

    def decoded_by(self, *recognisers: str) -> Iterable[str]:
        return self._config.conditions_of(*recognisers)

    def k2_recipes(self) -> Iterable[str]:
        text = self._config.k2_text
        if not self._config.conditions_of("wav2vec2") or not text or not all(dataset.recipe for dataset in text):
            raise ProsodyError("the recogniser k2 needs a wav2vec2 among the recognisers, and other recipes in k2_text")
        return [str(dataset.recipe) for dataset in self._config.k2_text]

    def compound_systems(self) -> Iterable[str]:
        for name in self._config.compounds.systems:
            if not CONDITION.fullmatch(name):
                raise ProsodyError(f"{name} cannot name a system in compounds.systems; use letters, digits and _")
        return self._config.compounds.systems

    def main_compound_system(self) -> Iterable[str]:
        settings = self._config.compounds
        if not settings.gold or settings.main not in settings.systems:
            raise ProsodyError("the recogniser kaldi needs compounds.gold, and compounds.main among compounds.systems")
        return [settings.main]

    def aligner(self) -> Iterable[str]:
        return [self._config.aligner or "none"]

    def decoded(self) -> Iterable[str]:
        """The config's recognisers, and the folders that the user has put beside theirs."""
        folders = sorted((self._data / "decoded").glob("[!.]*/"))
        own = [folder.name for folder in folders if not is_from_a_run(folder) and folder.name != "log"]
        return dict.fromkeys([*self._config.recognisers, *own])

    def conditions_with_audio(self) -> Iterable[str]:
        aligned = self._aligned()
        abouts = {name: layout.About.read(aligned / name) for name in layout.conditions_in(aligned)}
        return [name for name, about in abouts.items() if about.has_audio and about.has_times]

    def waves(self, stage: str) -> Iterable[str]:
        lineup = self._lineup()
        for name, reason in lineup.left_out.items():
            if lineup.stage_of(name) == int(stage):
                print(f"  {name} is left out: {reason}", file=sys.stderr)
        return map(" ".join, lineup.waves(Stage(int(stage))))

    def segmenters(self) -> Iterable[str]:
        return self._lineup().segmenters

    def ready_model(self) -> Iterable[str]:
        """The packaged model to show beside the recipe's own, unless a fold would test it on its training data."""
        if not (name := model_folder.ready_for(self._config.language)):
            return []
        known = {
            entry["data"].partition("/")[0] for entry in model_folder.read_card(model_folder.find(name))["trained_on"]
        }
        return [] if self._config.split.folds and layout.About.read(self._data / "prepared").corpus in known else [name]

    def candidates(self) -> Iterable[str]:
        return self._lineup().candidates

    def lattice_model(self) -> Iterable[str]:
        return [self._lineup().lattice_model]

    def test_sets(self) -> Iterable[str]:
        self._aligned()
        return map(str, self._config.test_on or DataFolder(self._data / "test").own_sets)

    def detectors(self) -> Iterable[str]:
        return self._config.detectors

    def given_lattices(self) -> Iterable[str]:
        return self._config.lattices.input


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, action="append", default=[])
    parser.add_argument("data", type=Path)
    parser.add_argument("question", choices=[name for name in vars(Questions) if not name.startswith("_")])
    parser.add_argument("details", nargs="*")
    options = parser.parse_args()

    def print_answers() -> None:
        for answer in getattr(Questions(load_config(options.config), options.data), options.question)(*options.details):
            print(answer)

    return exit_status(print_answers)


if __name__ == "__main__":
    sys.exit(main())
