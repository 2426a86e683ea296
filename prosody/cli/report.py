"""`prosody report`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosody.applying.model import load_model, with_units
from prosody.cli.inputs import EachRecording
from prosody.formats import read
from prosody.plumbing.errors import ProsodyError
from prosody.report.page import Findings, write_report
from prosody.scoring.compare import compare, decisions, overall


def run(options: Namespace) -> int:
    if options.others and not options.reference:
        raise ProsodyError("several systems can only be compared against a --reference")
    model = load_model(options.model)
    attached = EachRecording(options, lambda channels: with_units(channels, model, language=options.language))
    shown = attached.everything()
    if options.annotate:
        from prosody.events.annotate import load_events

        shown = load_events().annotate(shown)
    findings, truths = Findings(Path(options.input).name), None
    if options.reference:
        reference = read(options.reference)
        systems = {options.input: compare(reference, shown)} | {
            path: compare(reference, read(path)) for path in options.others
        }
        names = {path: Path(path).name for path in systems}
        for path, comparisons in systems.items():
            name = names[path] if len(set(names.values())) == len(names) else path
            findings.models[name] = overall(comparisons)
            posteriors = [
                (c.hypothesis.boundaries if c.hypothesis.su_prob is None else c.hypothesis.su_prob)[c.truth.is_scored]
                for c in comparisons
            ]
            findings.curves[name] = np.concatenate([[], *posteriors]), decisions(comparisons)[0]
        findings = replace(findings, comparisons=systems[options.input])
        shown, truths = [c.hypothesis for c in findings.comparisons], [c.truth for c in findings.comparisons]
    write_report(options.output, shown, truths, findings)
    return attached.status
