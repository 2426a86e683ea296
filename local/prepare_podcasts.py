"""The Changelog's podcasts: lightly cleaned conversation as bare text.

The transcripts are published as Markdown. This reads them as plain text, without markup, speakers' names or stage
remarks: a folder for each show, a .txt file for each episode, and a line for each turn or paragraph.
"""

from pathlib import Path

from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.recipe.written import written_text


def prepare(folder: Path) -> Corpus:
    paths = sorted(folder.glob("*/*.txt"))
    # Whether a sentence ends at a dash, the transcriber did not say.
    episodes = (written_text(f"{path.parent.name}_{path.stem}", read_lines(path), "en", dash="--") for path in paths)
    return Corpus(list(filter(len, episodes)))
