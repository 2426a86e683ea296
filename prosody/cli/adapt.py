"""`prosody adapt`."""

from argparse import Namespace

from prosody.applying.model import load_model
from prosody.formats import read
from prosody.scoring.tables import score_table
from prosody.training.adapting import adapt


def run(options: Namespace) -> None:
    recognised = read(options.recognised) if options.recognised else None
    model, corrected = load_model(options.model), read(options.corrected)
    before, after = adapt(model, corrected, options.output, recognised, options.audio, options.language)
    print(score_table("on the corrected words", {"before": before, "after, cross-validated": after}), end="")
