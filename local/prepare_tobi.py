"""Any corpus of ToBI-labelled TextGrids, with audio of the same names. Each sub-folder is a speaker."""

import json
from pathlib import Path

from prosody.acoustics.sources import with_audio
from prosody.formats.tobi import read_tobi
from prosody.recipe.prepare import Corpus


def prepare(folder: Path) -> Corpus:
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".textgrid")
    labels = {
        path.stem: {
            "corpus": "tobi",
            "speaker": path.stem if path.parent == folder else path.relative_to(folder).parts[0],
        }
        for path in paths
    }
    return Corpus(with_audio(list(map(read_tobi, paths)), folder), files={"labels.json": json.dumps(labels)})
