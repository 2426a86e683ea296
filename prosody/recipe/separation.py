"""A labelled transcript as two: the inputs that a model may see, and the labels that it may not.

Whatever a transcriber chose is a label: units, marks, case, and who speaks when.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from prosody.formats.lhotse.manifests import SHORTEST, reading_record
from prosody.plumbing.errors import ProsodyError
from prosody.recipe.cuts import cut_id, read_records, validated, write_cuts, write_manifest
from prosody.recipe.layout import INPUTS, LABELS
from prosody.transcripts.transcript import Transcript, by_recording
from prosody.transcripts.words import CLOSERS, split_marks

Labels = dict[str, Any]


def inputs_of(labelled: Transcript, is_recognised: bool = False) -> Transcript:
    """Words with their times. They are bare, unless their marks are a recogniser's own. A speaker stays only if the
    whole channel is theirs, which tells no boundary."""
    keeps_marks = is_recognised and any(split_marks(word)[1].strip(CLOSERS) for word in labelled.words)
    bare = {word: word if keeps_marks else split_marks(word)[0].lower() for word in set(labelled.words)}
    has_one_speaker = len(set(labelled.speakers or [])) == 1
    return Transcript(
        labelled.recording,
        labelled.channel,
        list(map(bare.__getitem__, labelled.words)),
        labelled.start,
        labelled.end,
        speakers=labelled.speakers if has_one_speaker else None,
        corpus_speakers=labelled.corpus_speakers if has_one_speaker else frozenset(),
        phones=labelled.phones,
        audio=labelled.audio,
        audio_channel=labelled.audio_channel,
        language=labelled.language,
    )


def _supervision(labelled: Transcript, channel: int) -> dict[str, Any]:
    from lhotse import SupervisionSegment

    arrays = {"su": labelled.su, "scored": labelled.scored}
    custom = {name: values.tolist() for name, values in arrays.items() if values is not None}
    custom |= {name: values for name, values in (("shown", labelled.text), ("speakers", labelled.speakers)) if values}
    custom["annotations"] = {name: values.tolist() for name, values in (labelled.annotations or {}).items()}
    _, last_time = labelled.time_span(0, len(labelled)) or (0, 0)
    outline = SupervisionSegment(cut_id(labelled), labelled.recording, 0, max(last_time, SHORTEST), channel)
    return validated(outline) | {"custom": custom}


def write_apart(folder: Path, labelled: Sequence[Transcript], is_recognised: bool = False) -> None:
    write_cuts(folder / INPUTS, (inputs_of(channel, is_recognised) for channel in labelled))
    recordings = by_recording(labelled).values()
    supervisions = (_supervision(own, number) for channels in recordings for number, own in enumerate(channels))
    write_manifest(folder / LABELS, supervisions)


def read_labels(path: Path) -> dict[str, Labels]:
    """Each cut's labels, as columns of a transcript."""
    labels = {}
    for number, supervision in read_records(path):
        with reading_record(path, number):
            custom = supervision.get("custom") or {}
            annotations = {name: np.array(values) for name, values in custom.get("annotations", {}).items()}
            labels[supervision["id"]] = {
                "su": np.array(custom["su"], np.int8) if "su" in custom else None,
                "scored": np.array(custom["scored"], bool) if "scored" in custom else None,
                "text": custom.get("shown"),
                "speakers": custom.get("speakers"),
                "annotations": annotations or None,
            }
    return labels


def with_labels(inputs: Transcript, labels: dict[str, Labels], path: Path) -> Transcript:
    if (own := labels.get(cut_id(inputs))) is None:
        raise ProsodyError(f"{path} has no labels for {cut_id(inputs)}")
    columns = [values for name, values in own.items() if name != "annotations"]
    if any(v is not None and len(v) != len(inputs) for v in (*columns, *(own["annotations"] or {}).values())):
        raise ProsodyError(f"{path} does not have a label for each of the {len(inputs)} words of {cut_id(inputs)}")
    return replace(inputs, **own)
