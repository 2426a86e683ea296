"""Copy the model that does best on development data, by the config's `criterion`. For F its threshold is tuned too.

example:
  steps/choose_final.sh data/dev exp/hmm exp/maxent exp/interpolated exp/final
"""

import sys
from argparse import Namespace
from pathlib import Path

from prosody.applying.model import Model
from prosody.plumbing import model_folder
from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.recipe.datasets import DataFolder
from prosody.scoring.metrics import Score, best_threshold, count
from prosody.segmenters.stored import Loaded, copy_model
from prosody.training.data import labels, observed


def _tried(model: Model, dev: DataFolder, config: Config) -> tuple[Score, float]:
    examples = dev.examples(config.tune_on, model.norms)
    truth, posteriors = labels(examples), observed(examples, model.segmenter.posteriors)
    threshold = best_threshold(posteriors.round(2), truth, "f") if config.criterion == "f" else model.threshold(None)
    return count(truth, posteriors > threshold), threshold


def plan(options: Namespace, config: Config) -> step.Work:
    dev, folders = DataFolder(options.dev), list(map(model_folder.find, options.models))

    def make(output: step.Output) -> None:
        loaded = Loaded()
        results = {folder: _tried(Model(folder, loaded), dev, config) for folder in folders}
        errors = {folder: -score.f if config.criterion == "f" else score.nist for folder, (score, _) in results.items()}
        score, threshold = results[best := min(errors, key=errors.__getitem__)]
        scores = {"development": {figure: round(getattr(score, figure), 2) for figure in ("ber", "nist", "f")}}
        copy_model(best, output.folder, {"threshold": threshold, "scores": scores})

    reads = [*dev.files(config.tune_on), *(folder / "model.yaml" for folder in folders)]
    return step.Work(make, reads, [config.criterion, dev.recordings(config.tune_on)])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("dev", type=Path, help="from make_subset.sh")
    parser.add_argument("models", type=Path, nargs="+", help="model folders")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
