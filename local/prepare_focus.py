"""Two emphasis corpora. SP2 has each sentence neutral and emphasised, some with the emphasised word marked in time.
In the lines of Beneath a Steel Sky, the script's capitals are the marks.

text.tsv (`id<TAB>subtitle`, no header) is not part of the game as published.
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from prosody.acoustics.sources import audio_files
from prosody.formats.textgrid import open_grid
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import labelled_by_marks, split_marks, without_non_words

_RANGES = 10  # neighbouring lines share a scene, so ranges of them are held out


def sp2_clip(path: Path, name: str, grid: Path) -> Transcript:
    """Its only words are the marked ones. `focus` is known for every moment if there is a TextGrid."""
    entries = open_grid(grid).getTier("emphasis").entries if grid.exists() else []
    marked = [entry for entry in entries if entry.label.strip() in ("+", "++")]
    start, end = [entry.start for entry in marked], [entry.end for entry in marked]
    focus = {"focus": np.ones(len(marked), bool)}
    return Transcript.from_words(
        ["marked"] * len(marked), start, end, name, audio=AudioSource(str(path)), annotations=focus
    )


def prepare(sp2: Path, steel_sky: Path) -> Corpus:
    clips, labels = [], {}
    for folder in sorted(sp2.glob("audio/*/*")):
        for stem, path in sorted(audio_files(folder).items()):
            speaker, grid = f"{folder.parent.name}_{folder.name}", folder / "annotations" / f"{stem}.TextGrid"
            clips.append(sp2_clip(path, f"{speaker}_{stem}", grid))
            facts = {"speaker": speaker, "language": folder.parent.name, "sentence": stem[:3]}
            labels[clips[-1].recording] = {"corpus": "sp2", **facts, "focus": len(stem) > 3, "timed": grid.exists()}
    audio = audio_files(steel_sky / "audio")
    lines = [row for line in read_lines(steel_sky / "text.tsv") if (row := line.rstrip("\n").split("\t"))[0] in audio]
    in_lower_case = Counter(
        split_marks(word)[0].lower() for _, text in lines for word in text.split() if not word.isupper()
    )
    for number, (name, text) in enumerate(lines):
        words = text.replace("...", "... ").split()
        bare = [split_marks(word)[0] for word in words]
        # A name that is always in capitals, such as LINC, is no emphasis.
        focus = np.array(
            [len(w) > 1 and w.isupper() and (in_lower_case[w.lower()] > 0 or len(w) > 4) for w in bare], bool
        )
        clip = Transcript.from_words(
            words, recording=name, audio=AudioSource(str(audio[name])), annotations={"focus": focus}
        )
        if len(clip := without_non_words(labelled_by_marks(clip))):
            clips.append(clip)
            labels[name] = {
                "corpus": "steel_sky",
                "speaker": str(number * _RANGES // len(lines)),
                "focus": bool(focus.any()),
            }
    return Corpus(clips, files={"labels.json": json.dumps(labels)})
