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
from prosody.training.neural.course import Course, Learner, Syllabus
from prosody.training.neural.material import Material, Task, Words
from prosody.training.neural.network import Network
from prosody.training.neural.spellings import learn_spellings
from prosody.training.neural.storage import write_network
from prosody.transcripts.labels import BOUNDARY, COLUMNS, LABELS
from prosody.transcripts.transcript import Unit

_LEAST_DEVIATION, _STYLE_DEVIATION = 0.1, 0.3
_SAMPLED_RECORDINGS = 4  # of each data set
_WORDS_TO_MOVE_PIECES = 3_000_000
_NARROWED_AT = np.array([0.014, 0.028, 0.042])  # shares of training; the network recovers between these steps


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
    encoder = PieceEncoder(tokenizer, network.shape.slots)
    if is_new or not ours:
        _scale_features(network, _sample(material, encoder))
    # With little to learn from, the pieces that training meets would move away from all the others.
    network.pieces.weight.requires_grad = has_teacher or not name or counts.total() > _WORDS_TO_MOVE_PIECES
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


def _narrowing(learner: Learner, rounds: int) -> list[tuple[int, int, int]]:
    """The rounds before which the network gets narrower, each with the heads and feed-forward units that stay."""
    shape, settings = learner.network.shape, learner.settings
    sizes = shape.heads, shape.inner
    wanted = min(settings.heads or shape.heads, shape.heads), min(settings.inner or shape.inner, shape.inner)
    if wanted == sizes:
        return []
    places = np.unique(np.ceil(_NARROWED_AT * rounds).astype(int).clip(max=rounds - 1)).tolist()
    steps = np.geomspace(sizes, wanted, len(places) + 1)[1:].round().astype(int).tolist()
    return [(place, heads, inner) for place, (heads, inner) in zip(places, steps)]


def _taught(name: str, learner: Learner, teacher: Learner | None, material: Material, data: TrainingData) -> Learner:
    """After all its training. `name` is that of its checkpoints and its curve."""
    syllabus = Syllabus.of(
        material, learner.settings.weights or material.settings.weights, learner.settings.epochs, data
    )
    curve: list[dict[str, float]] = []

    def finished(rounds: range) -> Course:
        course = Course(learner, teacher, material, data.checkpoints and data.checkpoints / f"{name}_{rounds.stop}.pt")
        if not course.state.is_done:
            print(f"training the {name}", flush=True)
            course.run(syllabus, rounds)
        curve.extend(course.state.curve)
        return course

    done = 0
    for place, heads, inner in _narrowing(learner, len(syllabus.rounds)):
        learner, done = finished(range(done, place)).narrowed(syllabus.rounds[place], heads, inner), place
    finished(range(done, len(syllabus.rounds)))
    _write_curve(data.by_products / f"{name}_curve.tsv", curve)
    return learner


def _trained(settings: NeuralSettings, material: Material, data: TrainingData) -> Learner:
    teachers_settings = _teacher_of(settings)
    teacher = learner_for(teachers_settings, material, data, False) if teachers_settings else None
    own = changed(settings, layers=settings.keep_layers or settings.layers)
    learner = learner_for(own, material, data, bool(teacher))
    if teacher and teacher.settings.epochs:
        teacher = _taught("teacher", teacher, None, material, data)
    return _taught("network", learner, teacher, material, data) if settings.epochs else learner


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
