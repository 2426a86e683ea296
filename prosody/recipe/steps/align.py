"""Give the reference's words their times, and the recognisers' words the reference's boundaries.

The output has a folder for each condition, with inputs.jsonl.gz (Lhotse cuts of bare words, their times and their
audio) apart from labels.jsonl.gz (supervisions with the units, marks, case and speakers).

example:
  steps/align.sh --nj 4 data/prepared data/decoded/asr data/aligned
"""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from prosody.formats import read
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.recipe import layout, step
from prosody.recipe.batches import batches
from prosody.recipe.config import Config
from prosody.recipe.cuts import CUTS, join_manifests, read_cuts
from prosody.recipe.observing import without_times
from prosody.recipe.separation import write_apart
from prosody.recipe.set_names import CONDITION, REFERENCE
from prosody.scoring.alignment import with_hypothesis_times, with_reference_labels
from prosody.scoring.pairing import pair_channels
from prosody.transcripts.transcript import Transcript, by_recording
from prosody.transcripts.words import without_non_words

Aligner = Callable[[list[Transcript], list[Transcript | None]], list[Transcript]]
_EDGES_ONLY = 0.75  # times are a segmentation if under this share of the timed words has both a start and an end


def _words_file(decoded: Path) -> Path:
    """cuts.jsonl.gz as our recognisers write it, or any transcript named `words`."""
    found = [*step.require(decoded, layout.DECODE).glob(CUTS), *sorted(decoded.glob("words.*"))]
    if not (found := [path for path in found if path.name != "words.txt"]):
        raise ProsodyError(f"{decoded} has neither {CUTS} nor a transcript such as words.ctm or words.json")
    if not CONDITION.fullmatch(decoded.name) or decoded.name == REFERENCE:
        raise ProsodyError(f"{decoded.name} cannot name a recogniser's output; use letters, digits and _, but not ref")
    return found[0]


def _without_segment_edges(reference: Transcript) -> Transcript:
    """The times of subtitles or of a transcriber's segments lie at the boundaries, and would give them away."""
    has_start, has_end = ~np.isnan(reference.start), ~np.isnan(reference.end)
    has_word_times = (has_start & has_end).sum() >= _EDGES_ONLY * (has_start | has_end).sum() or has_start.all()
    return reference if has_word_times else without_times(reference)


def _by_hypothesis(references: list[Transcript], anchors: list[Transcript | None], forced: bool) -> list[Transcript]:
    timed = []
    for reference, anchor in zip(references, anchors):
        anchor = anchor or Transcript.from_words([])
        if reference.has_times or not len(reference):
            timed.append(reference)
        elif forced and reference.audio:
            from prosody.recognisers.long_alignment import force_align

            print(f"aligning {reference.recording}", flush=True)
            timed.append(force_align(reference, anchor))
        else:
            timed.append(with_hypothesis_times(reference, anchor))
    return timed


def _by_letters(references: list[Transcript], anchors: list[Transcript | None], gmm: Path) -> list[Transcript]:
    from prosody.recognisers import kaldi

    clips = [reference for reference in references if reference.audio and not reference.has_times]
    aligned = {clip.key: clip for clip in kaldi.align(clips, gmm)} if clips else {}
    return [aligned.get(reference.key, reference) for reference in references]


def _paired(references: list[Transcript], hypotheses: list[Transcript]) -> list[Transcript | None]:
    """Each reference's hypothesis, on its channel and its audio."""
    return [
        found
        and replace(without_non_words(found), channel=own.channel, audio=own.audio, audio_channel=own.audio_channel)
        for own, found in pair_channels(references, hypotheses)
    ]


def _write(folder: Path, labelled: list[Transcript], about: layout.About) -> None:
    folder.mkdir()
    write_apart(folder, labelled, is_recognised=folder.name != REFERENCE)
    has_times, has_audio = any(t.has_times for t in labelled), any(t.audio for t in labelled)
    changed(about, hypotheses=(), has_times=has_times, has_audio=has_audio).write(folder)


def _align(
    aligner: Aligner,
    about: layout.About,
    references: list[Transcript],
    hypotheses: dict[str, dict[str, list[Transcript]]],
    folder: Path,
) -> None:
    """`hypotheses` has each condition's channels by their recording. The first condition anchors the alignment."""
    recordings = by_recording(references)
    paired = {
        condition: _paired(references, [channel for name in recordings for channel in heard.get(name, [])])
        for condition, heard in hypotheses.items()
    }
    no_anchors: list[Transcript | None] = [None] * len(references)
    references = aligner(references, next(iter(paired.values()), no_anchors))
    _write(folder / REFERENCE, references, about)
    for condition, found in paired.items():
        _write(folder / condition, [with_reference_labels(h, r) for r, h in zip(references, found) if h], about)


def _join(output: step.Output) -> None:
    for condition in layout.conditions_in(output.shards[0]) if output.shards else []:
        parts, folder = [shard / condition for shard in output.shards], output.folder / condition
        for name in (layout.INPUTS, layout.LABELS):
            join_manifests([part / name for part in parts], folder / name)
        abouts = list(map(layout.About.read, parts))
        has_times, has_audio = any(about.has_times for about in abouts), any(about.has_audio for about in abouts)
        changed(abouts[0], has_times=has_times, has_audio=has_audio).write(folder)
    conditions = layout.conditions_in(output.folder)
    (output.folder / "README").write_text(f"Conditions: {', '.join(conditions) or 'none of its own'}\n")


def plan(options: Namespace, config: Config) -> step.Work:
    reference = step.require(layout.prepared_cuts(options.prepared), layout.PREPARE)
    about = layout.About.read(options.prepared)
    files = {condition: layout.prepared_cuts(options.prepared, condition) for condition in about.hypotheses}
    files |= {decoded.name: _words_file(decoded) for decoded in options.decoded}
    if config.aligner == "letters" and not options.gmm:
        raise ProsodyError("the aligner `letters` needs --gmm, from train_gmm.sh")
    aligner = (
        partial(_by_letters, gmm=options.gmm) if options.gmm else partial(_by_hypothesis, forced=bool(config.aligner))
    )

    def shards() -> step.Shards:
        references = [_without_segment_edges(without_non_words(t)) for t in read_cuts(reference)]
        references = [t for t in references if len(t) or config.task != "sentences"]
        hypotheses = {
            condition: by_recording(read_cuts(path) if path.name.endswith(".jsonl.gz") else read(path))
            for condition, path in files.items()
        }
        for condition, heard in hypotheses.items():
            if not any(transcript.recording in heard for transcript in references):
                raise ProsodyError(f"{files[condition]} shares no recording id with the reference")
        return {name: partial(_align, aligner, about, group, hypotheses) for name, group in batches(references).items()}

    reads = [reference, *files.values(), *filter(None, [options.gmm])]
    return step.Work(_join, reads, [about, list(files), config.aligner, config.task], shards=shards)


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("prepared", type=Path, help="from prepare.sh")
    parser.add_argument("decoded", type=Path, nargs="*", help="recognisers' folders, each named as its condition")
    parser.add_argument("--gmm", type=Path, metavar="DIR", help="align with this model from train_gmm.sh")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
