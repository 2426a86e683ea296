"""Cross-validate the config's detector that has the output's name.

The output has held_out.json, with its decisions. A detector with `use_as` is also trained on all its data, and the
output is then a model for `prosody annotate --events`.

example:
  local/events/train_detector.sh --config egs/accents/conf/tobi.yaml data/clips exp/accent
"""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np

from local.events.clips import ClipFolder
from local.events.specs import DetectorSpec, detector_specs
from prosody.events.stored import StoredDetector, StoredEvents
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.recipe import step
from prosody.recipe.config import Config


def _train(clips: ClipFolder, spec: DetectorSpec, below: DetectorSpec | None, seed: int, output: step.Output) -> None:
    # These import torch, which a step with nothing to do should not wait for.
    from local.events.cross_validation import cross_validate
    from local.events.trainer import Trainer

    trainer, network = Trainer(clips, spec, below, seed), output.scratch / "network.onnx"
    cross_validate(trainer, spec, network).write(output.folder)
    if spec.use_as:
        detector, _ = trainer.train(np.ones(len(trainer.clips), bool), network)
        stored = StoredDetector(network, detector.settings, detector.learned)
        StoredEvents(clips.credits(spec.datasets), {spec.use_as: stored}).write(output.folder)


def plan(options: Namespace, config: Config) -> step.Work:
    name = options.output.resolve().name
    specs = {own: changed(spec, table="") for own, spec in detector_specs(config).items()}  # titles change no training
    if name not in specs:
        known = ", ".join(specs) or "none"
        raise ProsodyError(f"the output's name picks the detector, but the config has no {name}; it has {known}")
    spec, clips = specs[name], ClipFolder(options.clips)
    below = specs[spec.settings.cascade] if spec.settings.cascade else None
    settings = [spec, below, config.seed, clips.recordings(spec.datasets)]
    return step.Work(partial(_train, clips, spec, below, config.seed), clips.files(spec.datasets), settings)


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("clips", type=Path, help="from make_clips.sh")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
