"""`prosody adapt`."""

from argparse import Namespace

from prosody.applying.model import load_model
from prosody.formats import read
from prosody.scoring.tables import score_table
from prosody.training.adapting import adapt


def run(options: Namespace) -> None:
    recognised = read(options.recognised) if options.recognised else None
    before, after = adapt(load_model(options.model), read(options.corrected), options.output, recognised, options.audio)
    print(score_table("on the corrected words", {"before": before, "after, cross-validated": after}), end="")
