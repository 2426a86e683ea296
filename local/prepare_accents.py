"""The Berlin Database of Emotional Speech: each syllable with the stress that listeners perceived, 0 to 3."""

import json
from pathlib import Path

import numpy as np

from prosody.acoustics.sources import with_audio
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript

ACCENTED = 1.0


def read_syllables(path: Path) -> Transcript:
    """A row is a start time, a colour, the syllable and its stress. Rows without stress start pauses."""
    rows = [line.split() for line in path.read_text("latin-1").partition("\n#\n")[2].splitlines() if line.strip()]
    spoken = [
        (row[2], float(row[0]), float(after[0]), float(row[3])) for row, after in zip(rows, rows[1:]) if len(row) == 4
    ]
    syllables, start, end, stress = map(list, zip(*spoken))
    level = np.where(np.array(stress) >= ACCENTED, np.clip(np.floor(stress), 1, 2), 0).astype(int)
    return Transcript.from_words(
        syllables, start, end, path.stem, annotations={"accent": level > 0, "accent_type": level}
    )


def prepare(folder: Path) -> Corpus:
    heard = {path.stem for path in folder.glob("wav/*")}
    clips = [read_syllables(path) for path in sorted(folder.glob("labsilb/*.labsilb")) if path.stem in heard]
    labels = {
        clip.recording: {"corpus": "emodb", "speaker": clip.recording[:2], "sentence": clip.recording[2:5]}
        for clip in clips
    }
    return Corpus(with_audio(clips, folder / "wav"), files={"labels.json": json.dumps(labels)})
