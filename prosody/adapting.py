"""Adapting a model to corrected transcripts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from prosody import model_folder
from prosody.acoustics.sources import with_audio
from prosody.errors import ProsodyError
from prosody.features.observation import observe
from prosody.files import PathLike, write_folder
from prosody.model import Model
from prosody.scoring.compare import compare
from prosody.scoring.metrics import Score, count
from prosody.segmenters.correction import Corrected
from prosody.segmenters.training import Example, TrainingData, gather, labels
from prosody.transcript import Transcript, by_recording

MIN_BOUNDARIES = 10


def adapt(
    model: Model,
    corrected: Sequence[Transcript],
    folder: PathLike,
    recognised: Sequence[Transcript] | None = None,
    audio: PathLike | None = None,
) -> tuple[Score, Score]:
    """Write an adapted model to a new folder. Returns the scores before and, cross-validated, after.

    If the corrected text has no times, `recognised` is the recogniser's timed output for the same speech.
    """
    if Path(folder).exists() and (not Path(folder).is_dir() or any(Path(folder).iterdir())):
        raise ProsodyError(f"{folder} exists already; name a new folder")
    comparisons = [c for c in compare(corrected, recognised or corrected) if len(c.truth)]
    channels = [replace(c.hypothesis, su=c.truth.su, scored=c.truth.scored, speakers=None) for c in comparisons]
    examples = [
        Example("corrected", *pair)
        for group in by_recording(with_audio(channels, audio) if audio else channels).values()
        for pair in zip(group, observe(group, model.norms))
    ]
    if not examples or labels(examples).sum() < MIN_BOUNDARIES:
        raise ProsodyError(f"adapting needs at least {MIN_BOUNDARIES} sentence ends; is the transcript punctuated?")
    name = f"adapted{len(model.card['parts'])}"
    part = Corrected({"kind": "corrected", "base": model.card["segmenter"]}, model.parts)
    with write_folder(folder) as partial:
        used = model_folder.copy_parts(model.folder, model.card, partial)
        (partial / "parts" / name).mkdir(parents=True)
        part.train(TrainingData(examples, [], model.norms, partial), partial / "parts" / name)
        facts: dict[str, object] = {
            key: model.card[key] for key in ("language", "threshold", "licence") if key in model.card
        }
        facts["trained_on"] = [*model.card["trained_on"], {"data": "the user's corrected transcripts"}]
        model_folder.save(partial, name, part, used, model.norms, facts)
    before = gather(examples, lambda example: model.segmenter.posteriors(example.observation))
    truth, threshold = labels(examples), model.threshold(None)
    return count(truth, before > threshold), count(truth, part.held_out > threshold)
