"""Any corpus of ToBI-labelled TextGrids, with audio of the same names. Each sub-folder is a speaker."""

from pathlib import Path

from local.events.facts import FACTS, Facts, facts_as_json
from prosody.acoustics.sources import with_audio
from prosody.formats.tobi import read_tobi
from prosody.recipe.prepare import Corpus


def _speaker(path: Path) -> str:
    """Of a path within the corpus. A clip in no sub-folder is a speaker of its own."""
    return path.parts[0] if path.parent.parts else path.stem


def prepare(folder: Path) -> Corpus:
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".textgrid")
    facts = {path.stem: Facts("tobi", speaker=_speaker(path.relative_to(folder))) for path in paths}
    return Corpus(with_audio(list(map(read_tobi, paths)), folder), files={FACTS: facts_as_json(facts)})
