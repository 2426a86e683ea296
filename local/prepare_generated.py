"""Text that models wrote, from local/generate_text.py: a folder for each language, and in it a passage on each line.

The recordings' names start with their language.
"""

from itertools import islice
from pathlib import Path

from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.recipe.written import written_text
from prosody.transcripts.transcript import Transcript

_PASSAGES = 50  # in a recording


def prepare(folder: Path) -> Corpus:
    recordings: list[Transcript] = []
    for path in sorted(folder.glob("*/*.txt")):
        language, lines = path.parent.name, iter(read_lines(path))
        while passages := list(islice(lines, _PASSAGES)):
            recordings.append(written_text(f"{language}-{len(recordings):05}", passages, language))
    return Corpus(recordings)
