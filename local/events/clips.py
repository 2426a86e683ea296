"""A folder such as data/clips: a data folder whose sets have all their clips, and the facts of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from local.events.facts import FACTS, Facts, read_facts
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.model_folder import Card
from prosody.plumbing.records import changed
from prosody.recipe.datasets import DataFolder
from prosody.recipe.set_names import DataSet
from prosody.transcripts.transcript import AudioSource, Transcript

_FACTS_FOLDER = "facts"


def facts_file(folder: Path, recipe: str | None) -> Path:
    """For a borrowed recipe's clips, or with None, the folder's own."""
    return folder / _FACTS_FOLDER / (recipe or "") / FACTS


@dataclass(frozen=True)
class Clip:
    transcript: Transcript
    facts: Facts

    @property
    def audio(self) -> AudioSource:
        if self.transcript.audio is None:
            raise ProsodyError(f"the clip {self.transcript.recording} has no audio")
        return self.transcript.audio


class ClipFolder(DataFolder):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if not (path / _FACTS_FOLDER).is_dir():
            raise ProsodyError(f"{path} has no facts of clips; local/events/make_clips.sh makes such a folder")

    def files(self, datasets: Iterable[DataSet]) -> list[Path]:
        datasets = list(datasets)
        return [*super().files(datasets), *(facts_file(self.path, dataset.recipe) for dataset in datasets)]

    def clips(self, dataset: DataSet) -> list[Clip]:
        facts = read_facts(facts_file(self.path, dataset.recipe))
        of_all_corpora = self.transcripts(changed(dataset, corpus=None))  # a clip's facts name its corpus
        clips = [Clip(t, facts[t.recording]) for t in of_all_corpora if t.recording in facts]
        chosen = [clip for clip in clips if dataset.corpus in (None, clip.facts.corpus)]
        if not chosen:
            corpora = ", ".join(sorted({clip.facts.corpus for clip in clips})) or "none"
            raise ProsodyError(f"{self.path} has no clips of {dataset}; the corpora of {dataset.stored} are: {corpora}")
        return chosen

    def credits(self, datasets: Iterable[DataSet]) -> list[Card]:
        """For a card's `trained_on`."""
        return list({entry["data"]: entry for entry in map(self.credit, datasets)}.values())
