"""What a network learns from: recordings in ever new guises, as unbroken streams of words, a round at a time."""

import multiprocessing
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prosody.features.norms import Norms
from prosody.features.observation import Observation, observe
from prosody.plumbing.arrays import Array
from prosody.segmenters.neural.inputs import FEATURES, OTHER_STYLE, OWN_STYLE, PieceEncoder, scaled_features
from prosody.segmenters.settings import NeuralSettings
from prosody.training.data import TrainingData
from prosody.training.guises.disguise import Guises, Recording, recordings_of
from prosody.training.guises.lending import lenders_of
from prosody.training.guises.words import german_compounds, misheard
from prosody.transcripts.labels import JOINS, LABELS, UNLABELLED, target_table
from prosody.transcripts.transcript import Transcript

_SUBSTITUTIONS = 0.75  # their share of a recogniser's errors
_LONGEST_TEXT = 4000  # words; a longer text is cut, so that its parts get guises of their own
_TASK_WORDS, _TASKS_AHEAD = 30_000, 100


class Words(NamedTuple):
    """A row for each word. For each network, `ids` has the pieces at its places, and `sizes` each word's places."""

    features: Array
    targets: Array
    ids: list[Array]
    sizes: list[Array]

    @classmethod
    def joined(cls, parts: Sequence["Words"]) -> "Words":
        features, targets, ids, sizes = zip(*parts)
        by_network = ([np.concatenate(own) for own in zip(*column)] for column in (ids, sizes))
        return cls(np.concatenate(features), np.concatenate(targets), *by_network)


def words_of(
    channel: Transcript,
    observation: Observation,
    labels: Sequence[str],
    encoders: Sequence[PieceEncoder],
    style: int = OWN_STYLE,
    tokens: list[str] | None = None,
) -> Words:
    """`tokens` stand in for the observation's."""
    features = np.full((len(channel), len(FEATURES) + 1), style, np.float16)
    features[:, :-1] = scaled_features(observation, FEATURES, 0, len(channel))
    pieces = [encode(tokens or observation.tokens) for encode in encoders]
    sizes = [np.diff(own.last, prepend=-1).astype(np.int8) for own in pieces]
    return Words(features, target_table(channel, labels), [own.ids.astype(np.int32) for own in pieces], sizes)


class Task(NamedTuple):
    """Some recordings, by their numbers. Its seed makes the result the same in any process."""

    recordings: list[int]
    seed: tuple[int, ...]


def _in_passages(recording: Recording) -> list[Recording]:
    if len(recording.channels) > 1 or recording.channels[0].has_times:
        return [recording]
    (text,), count = recording.channels, recording.words // _LONGEST_TEXT + 1
    return [recording._replace(channels=[text.take(rows)]) for rows in np.array_split(np.arange(len(text)), count)]


@dataclass(frozen=True)
class Material:
    recordings: Sequence[Recording]
    settings: NeuralSettings
    guises: Guises
    norms: Norms
    labels: Sequence[str]

    @classmethod
    def of(cls, data: TrainingData, settings: NeuralSettings, labels: Sequence[str]) -> "Material":
        recordings = [part for whole in recordings_of(data.train, data.language) for part in _in_passages(whole)]
        timed = [one for own in recordings if own.dataset in settings.timing_from for one in own.channels]
        german = (e.reference.words for e in data.train if (e.reference.language or data.language) == "de")
        compounds = german_compounds(word for words in german for word in words) if JOINS.name in labels else {}
        guises = Guises(lenders_of(timed, data.norms), settings.retimed, settings.fluent, compounds)
        return cls(recordings, settings, guises, data.norms, labels)

    def plan(self, weights: Mapping[str, float], epochs: int, round_words: int, seed: int) -> list[list[Task]]:
        """The tasks of each round. No round lasts longer than an epoch."""
        random, rounds = np.random.default_rng(seed), list[list[Task]]()
        sizes = np.array([recording.words for recording in self.recordings])
        shares = np.array([weights.get(recording.dataset, 1) for recording in self.recordings])
        for _ in range(epochs):
            times = (shares + random.random(len(shares))).astype(int)
            order = random.permutation(np.repeat(np.arange(len(shares)), times if times.any() else 1))
            total = int(sizes[order].sum())
            for own in _in_equal_parts(order, sizes, total // round_words + 1):
                tasks = _in_equal_parts(own, sizes, int(sizes[own].sum()) // _TASK_WORDS + 1)
                rounds.append([Task(task.tolist(), (seed, len(rounds), n)) for n, task in enumerate(tasks)])
        return rounds

    def words(self, task: Task, encoders: Sequence[PieceEncoder]) -> Words:
        settings, random, parts = self.settings, np.random.default_rng(task.seed), []
        need_the_word = np.array([LABELS[name].needs_the_word for name in self.labels])
        for recording in map(self.recordings.__getitem__, task.recordings):
            (dataset, channels, heard), errors = (
                self.guises.of(recording, random) if settings.augment else (recording, 0)
            )
            style = OTHER_STYLE if dataset in settings.other_style else OWN_STYLE
            for channel, observation in zip(channels, observe(channels, self.norms, heard)):
                tokens, wrong = misheard(observation.tokens, max(_SUBSTITUTIONS * errors, settings.word_noise), random)
                parts.append(words_of(channel, observation, self.labels, encoders, style, tokens))
                parts[-1].targets[np.ix_(wrong, need_the_word)] = UNLABELLED
        return Words.joined(parts)

    def rounds(self, plan: Sequence[list[Task]], encoders: Sequence[PieceEncoder], workers: int) -> Iterator[Words]:
        """Any workers make the next round while this one is learned."""
        if not workers:
            yield from (Words.joined([self.words(task, encoders) for task in tasks]) for tasks in plan)
            return
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _SHARED.extend, ((self, encoders),))
        waiting, started = deque(task for tasks in plan for task in tasks), deque[Future[Words]]()
        try:
            for tasks in plan:
                while waiting and len(started) < len(tasks) + _TASKS_AHEAD:
                    started.append(pool.submit(_in_worker, waiting.popleft()))
                yield Words.joined([started.popleft().result() for _ in tasks])
        finally:
            pool.shutdown(cancel_futures=True)


def _in_equal_parts(order: Array, sizes: Array, count: int) -> list[Array]:
    before = np.cumsum(sizes[order]) - sizes[order]
    part = before * count // sizes[order].sum()
    return np.split(order, np.flatnonzero(np.diff(part)) + 1)


_SHARED: list = []  # in a worker: the material and the encoders, which it has from its parent without a copy


def _in_worker(task: Task) -> Words:
    material, encoders = _SHARED
    return material.words(task, encoders)
