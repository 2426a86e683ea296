"""A folder such as data/train: where each data set's inputs, labels and features lie, and which recordings count."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from prosody.features.norms import Norms
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.model_folder import Card
from prosody.plumbing.records import Record, read_record
from prosody.recipe import observing
from prosody.recipe.cuts import read_cuts
from prosody.recipe.layout import FEATURES, INPUTS, LABELS, About
from prosody.recipe.separation import read_labels, with_labels
from prosody.recipe.set_names import REFERENCE, DataSet
from prosody.recipe.step import require
from prosody.training.data import Example
from prosody.transcripts.transcript import Transcript

SETS = "sets.yaml"
_cached_inputs, _cached_labels = cache(read_cuts), cache(read_labels)  # the parts of a corpus share their files


class StoredSet(Record, frozen=True):
    """The paths are relative to the folder. Without `recordings`, all count."""

    aligned: str
    features: str | None = None
    recordings: tuple[str, ...] | None = None


class SetList(Record, frozen=True):
    sets: dict[str, StoredSet]


class DataFolder:
    """A folder with sets.yaml, or one with inputs and labels of its own, which are then the set `ref`."""

    def __init__(self, path: Path) -> None:
        self.path = require(path, FEATURES)
        if (path / INPUTS).exists():
            self.sets = {REFERENCE: StoredSet(".")}
        elif (path / SETS).exists():
            self.sets = read_record(path / SETS, SetList).sets
        else:
            raise ProsodyError(f"{path} has neither {SETS} nor {INPUTS}; steps/make_subset.sh makes such a folder")
        self._examples: list[tuple[DataSet, Norms, list[Example]]] = []

    @property
    def own_sets(self) -> list[DataSet]:
        return [dataset for dataset in map(DataSet.parse, self.sets) if not dataset.recipe]

    def _stored(self, dataset: DataSet) -> StoredSet:
        if dataset.stored not in self.sets:
            raise ProsodyError(f"{self.path} has no data set {dataset.stored}; it has {', '.join(self.sets) or 'none'}")
        return self.sets[dataset.stored]

    def _aligned(self, dataset: DataSet) -> Path:
        return (self.path / self._stored(dataset).aligned).resolve()

    def _features(self, dataset: DataSet) -> Path | None:
        features = self._stored(dataset).features
        return (self.path / features).resolve() if features and dataset.withheld in (None, "pauses_only") else None

    def about(self, dataset: DataSet) -> About:
        return About.read(self._aligned(dataset))

    def credit(self, dataset: DataSet) -> Card:
        """For a card's `trained_on`."""
        about = self.about(dataset)
        return {"data": f"{about.corpus}/{dataset.condition}", "credit": about.credit, "licence": about.licence}

    def has_times(self, dataset: DataSet) -> bool:
        return dataset.withheld != "no_times" and self.about(dataset).has_times

    def has_audio(self, dataset: DataSet) -> bool:
        return self._features(dataset) is not None

    def files(self, datasets: Iterable[DataSet]) -> list[Path]:
        """What a result that is made from these sets depends on, beside `recordings`."""
        return [path for one in datasets for path in (self._aligned(one), self._features(one)) if path]

    def recordings(self, datasets: Iterable[DataSet]) -> dict[str, tuple[str, ...] | None]:
        return {str(dataset): self._stored(dataset).recordings for dataset in datasets}

    def inputs(self, dataset: DataSet) -> list[Transcript]:
        listed = self._stored(dataset).recordings
        wanted = None if listed is None else set(listed)
        found = [t for t in _cached_inputs(self._aligned(dataset) / INPUTS) if wanted is None or t.recording in wanted]
        language = self.about(dataset).language
        found = [replace(channel, language=channel.language or language) for channel in found]
        if dataset.corpus:
            found = [channel for channel in found if channel.recording.startswith(f"{dataset.corpus}-")]
        return list(map(observing.without_times, found)) if dataset.withheld == "no_times" else found

    def _labelled(self, dataset: DataSet, inputs: Sequence[Transcript]) -> list[Transcript]:
        path = self._aligned(dataset) / LABELS
        return [with_labels(channel, _cached_labels(path), path) for channel in inputs]

    def transcripts(self, dataset: DataSet) -> list[Transcript]:
        """The inputs with their labels."""
        return self._labelled(dataset, self.inputs(dataset))

    def _observed(self, dataset: DataSet, norms: Norms) -> list[Example]:
        for known, known_norms, examples in self._examples:
            if known == dataset and known_norms == norms:
                return examples
        inputs = self.inputs(dataset)
        heard = observing.read_heard(self._features(dataset), inputs)
        if dataset.withheld == "pauses_only":
            heard = list(map(observing.without_pitch_and_energy, heard))
        parts = zip(self._labelled(dataset, inputs), observing.observations(inputs, heard, norms), heard)
        self._examples.append((dataset, norms, examples := [Example(str(dataset), *own) for own in parts]))
        return examples

    def examples(self, datasets: Iterable[DataSet], norms: Norms) -> list[Example]:
        return [example for dataset in datasets for example in self._observed(dataset, norms)]
