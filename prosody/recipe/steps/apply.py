"""Segment a test set with the first model, and keep every model's posteriors for score.sh.

The output has segmented.txt, segmented.tsv and cuts.jsonl.gz.

example:
  steps/apply.sh --data-set asr data/test exp/final exp/hmm exp/maxent exp/output/asr
"""

import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from prosody.applying.model import Model
from prosody.formats import write
from prosody.plumbing import model_folder
from prosody.plumbing.logistic import logit, sigmoid
from prosody.recipe import applied, step
from prosody.recipe.config import Config
from prosody.recipe.cuts import CUTS, write_cuts
from prosody.recipe.datasets import DataFolder
from prosody.recipe.set_names import REFERENCE, DataSet
from prosody.segmenters.stored import Loaded


def _apply(test: DataFolder, dataset: DataSet, folders: list[Path], folder: Path) -> None:
    loaded, posteriors = Loaded(), {}
    first, *others = (Model(path, loaded) for path in folders)
    for model in others:
        print(f"applying {model.folder.name} to {dataset}", flush=True)
        found = (model.segmenter.posteriors(example.observation) for example in test.examples([dataset], model.norms))
        name = f"packaged {model.folder.name}" if model.is_packaged else model.folder.name
        if shift := logit(np.array(model.threshold(None))):  # the tables decide at one half
            found = (sigmoid(logit(values) - shift) for values in list(found))
        # As in `prosody segment`, a channel's last word is a boundary.
        posteriors[name] = np.concatenate([[], *(np.append(values[:-1], 1) for values in found)])
    tests = test.examples([dataset], first.norms)
    segmented = applied.segmented(first, tests)
    np.savez(folder / applied.POSTERIORS, allow_pickle=False, **posteriors)
    write_cuts(folder / CUTS, segmented)
    write_cuts(folder / applied.TRUTH, (example.reference for example in tests))
    write_cuts(folder / applied.REFERENCES, test.transcripts(dataset.reference))
    for name in ("segmented.tsv", "segmented.txt"):
        write(segmented, folder / name)
    applied.Applied(str(dataset), first.card["segmenter"]).write(folder)


def plan(options: Namespace, config: Config) -> step.Work:
    test, dataset = DataFolder(options.test), DataSet.parse(options.data_set)
    folders, sets = list(map(model_folder.find, options.models)), [dataset, dataset.reference]
    return step.Work(
        lambda output: _apply(test, dataset, folders, output.folder),
        [*test.files(sets), *(folder / "model.yaml" for folder in folders)],
        [test.recordings(sets), [folder.name for folder in folders]],
    )


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("test", type=Path, help="from make_subset.sh")
    parser.add_argument("models", nargs="+", help="model folders, or packaged models' names")
    parser.add_argument("--data-set", default=REFERENCE, metavar="NAME", help="such as asr or ami/ref (default: ref)")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
