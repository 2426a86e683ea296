"""Training the neural segmenter: its teacher first, if it has one."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import fit_calibration
from prosody.plumbing.records import changed
from prosody.plumbing.threads import thread_count
from prosody.segmenters.neural.casing import SPELLINGS_FILE, Spellings
from prosody.segmenters.neural.inputs import FEATURES, PieceEncoder
from prosody.segmenters.neural.segmenter import ALWAYS_LEARNED, NETWORK_FILE, TOKENIZER_FILE, Neural, NeuralLearned
from prosody.segmenters.settings import NetworkSettings, NeuralSettings
from prosody.training.data import Example, TrainingData, labels, observed
from prosody.training.neural import starting, vocabulary
from prosody.training.neural.course import Course, Learner
from prosody.training.neural.material import Material, Task, Words
from prosody.training.neural.network import Network
from prosody.training.neural.pruning import narrowed
from prosody.training.neural.spellings import learn_spellings
from prosody.training.neural.storage import write_network
from prosody.training.neural.windows import Windows
from prosody.transcripts.labels import BOUNDARY, COLUMNS, LABELS
from prosody.transcripts.transcript import Unit

_LEAST_DEVIATION, _STYLE_DEVIATION = 0.1, 0.3
_SAMPLED_RECORDINGS, _PRUNING_PLACES = 4, 8192  # of each data set; and in all


def _label_names(settings: NeuralSettings, examples: Sequence[Example]) -> tuple[str, ...]:
    """The labels that every network has, and the others that the settings name, or else that the data has."""
    if unknown := [name for name in settings.labels or () if name not in LABELS or name in ALWAYS_LEARNED]:
        raise ProsodyError(f"labels takes {', '.join(n for n in LABELS if n not in ALWAYS_LEARNED)}, not {unknown[0]}")
    found = (name for name in COLUMNS if any(LABELS[name].targets(e.reference) is not None for e in examples))
    return (*ALWAYS_LEARNED, *(found if settings.labels is None else settings.labels))


def _sample(material: Material, encoder: PieceEncoder) -> Words:
    """Some recordings of each data set."""
    chosen, counts = [], Counter[str]()
    for number in np.random.default_rng(0).permutation(len(material.recordings)).tolist():
        counts[dataset := material.recordings[number].dataset] += 1
        chosen += [number] * (counts[dataset] <= _SAMPLED_RECORDINGS)
    return material.words(Task(chosen, (0,)), [encoder])


def _scale_features(network: Network, sample: Words) -> None:
    """One that was never seen gets an infinite deviation, which silences it."""
    values = np.ma.masked_invalid(sample.features[:, :-1].astype(float))
    network.mean[:-1] = torch.from_numpy(values.mean(axis=0).filled(0))
    network.deviation[:-1] = torch.from_numpy(np.maximum(values.std(axis=0), _LEAST_DEVIATION).filled(np.inf))
    network.deviation[-1] = _STYLE_DEVIATION


def learner_for(settings: NetworkSettings, material: Material, data: TrainingData, has_teacher: bool) -> Learner:
    name, counts = starting.encoder_name(settings, data.language), Counter[str]()
    for recording in material.recordings:
        for channel in recording.channels:
            counts.update(channel.words)
    if ours := starting.our_model(name, data.models):
        network, tokenizer = starting.from_our_model(ours, settings, material.labels)
    elif name:
        network, tokenizer = starting.from_encoder(name, settings, material.labels, counts)
    else:
        tokenizer = vocabulary.whole_words(counts)
        network = starting.untrained(settings, tokenizer.get_vocab_size(), material.labels)
    is_new = settings.width not in (None, network.shape.width)
    network = starting.with_pieces_of(network, settings, material.labels) if is_new else network
    encoder, shape = PieceEncoder(tokenizer, network.shape.slots), network.shape
    sample = _sample(material, encoder)
    if is_new or not ours:
        _scale_features(network, sample)
    heads, inner = min(settings.heads or shape.heads, shape.heads), min(settings.inner or shape.inner, shape.inner)
    if (heads, inner) != (shape.heads, shape.inner):
        windows = Windows(sample, 0, settings.window, torch.device("cpu"))
        network = narrowed(network, next(windows.shuffled(_PRUNING_PLACES, np.random.default_rng(0))[1]), heads, inner)
    # Without a teacher there is too little to learn from to move each piece, and unseen ones would stay behind.
    network.pieces.weight.requires_grad = has_teacher or not name
    return Learner(network, encoder, settings)


def _teacher_of(settings: NeuralSettings) -> NetworkSettings | None:
    if not settings.keep_layers or settings.teacher:
        return settings.teacher
    own = {name: getattr(settings, name) for name in ("encoder", "layers", "window", "margin", "epochs", "weights")}
    return NetworkSettings(**own, learning_rate=settings.learning_rate, batch_pieces=settings.batch_pieces)


def _write_curve(path: Path, curve: Sequence[Mapping[str, float]]) -> None:
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(curve[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(curve)


def _trained(settings: NeuralSettings, material: Material, data: TrainingData) -> Learner:
    def course_of(name: str, learner: Learner, teacher: Learner | None) -> Course:
        return Course(learner, teacher, material, data.checkpoints and data.checkpoints / f"{name}.pt")

    def finish(name: str, course: Course, weights: Mapping[str, float]) -> None:
        if not course.state.is_done:
            print(f"training the {name}", flush=True)
            course.run(data.dev, weights, data.seed)
        if course.state.curve:
            _write_curve(data.by_products / f"{name}_curve.tsv", course.state.curve)

    teachers_settings = _teacher_of(settings)
    teacher = learner_for(teachers_settings, material, data, False) if teachers_settings else None
    own = changed(settings, layers=settings.keep_layers or settings.layers)
    learner = learner_for(own, material, data, bool(teacher))
    if teacher and teacher.settings.epochs:
        finish("teacher", course_of("teacher", teacher, None), teacher.settings.weights or settings.weights)
    finish("network", course_of("network", learner, teacher), settings.weights)
    return learner


def _spellings(settings: NeuralSettings, examples: Sequence[Example], data: TrainingData) -> Spellings:
    """Those of the examples, over those of a model that training started from."""
    spellings, folder = (
        learn_spellings(examples),
        starting.our_model(starting.encoder_name(settings, data.language), data.models),
    )
    for path in sorted(folder.glob(f"parts/*/{SPELLINGS_FILE}")) if folder else []:
        spellings = spellings.over(Spellings.read(path))
    return spellings


def train(settings: NeuralSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Neural:
    torch.manual_seed(data.seed)
    torch.set_num_threads(thread_count())
    names = _label_names(settings, data.train)
    material = Material.of(data, settings, names)
    if settings.retimed and not material.guises.lenders:
        raise ProsodyError("retimed needs data sets with word times in timing_from")
    learner = _trained(settings, material, data)
    write_network(learner.network, folder / NETWORK_FILE)
    learner.encoder.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    own = [example for example in data.train if example.dataset not in settings.other_style]
    _spellings(settings, own, data).write(folder / SPELLINGS_FILE)
    units = {int(unit) for example in own for unit in np.unique(example.reference.units)}
    types = sorted(units - {Unit.NONE, Unit.UNTYPED}) or [int(Unit.STATEMENT)]
    has_marks = any(example.reference.text is not None for example in own)
    learned = NeuralLearned(FEATURES, tuple(types), has_marks, names, shape=learner.network.shape)
    part = Neural(changed(settings, encoder=starting.encoder_name(settings, data.language)), parts, learned).load(
        folder
    )
    odds = observed(data.dev, lambda observation: part.outputs(observation, BOUNDARY))
    part.learned = changed(part.learned, calibration=fit_calibration(odds, labels(data.dev)))
    return part
