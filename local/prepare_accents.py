"""The Berlin Database of Emotional Speech: each syllable with the stress that listeners perceived, 0 to 3.

It also hands on LibriSpeech's automatic prominence labels, for local/events/label_prominence.sh. They are the file
data/test.txt of https://github.com/Helsinki-NLP/prosody, put beside LibriSpeech as helsinki_prominence_test.txt.
"""

from pathlib import Path

import numpy as np

from local.events.facts import FACTS, Facts, facts_as_json
from prosody.acoustics.sources import with_audio
from prosody.plumbing.files import read_text
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript

_STRESS_LEVELS = (1.0, 2.0)  # where the two types of accent begin
_SPEAKER, _SENTENCE = slice(0, 2), slice(2, 5)  # in a name such as 03a01Fa
_SYLLABLE_FIELDS = 4


def read_syllables(path: Path) -> Transcript:
    """A row is a start time, a colour, the syllable and its stress. Rows without stress start pauses."""
    _, _, body = path.read_text("latin-1").partition("\n#\n")
    rows = [line.split() for line in body.splitlines() if line.strip()]
    syllables, starts, ends, stresses = [], [], [], []
    for row, (next_start, *_) in zip(rows, rows[1:]):
        if len(row) == _SYLLABLE_FIELDS:
            start, _, syllable, stress = row
            syllables.append(syllable)
            starts.append(float(start))
            ends.append(float(next_start))
            stresses.append(float(stress))
    level = np.digitize(stresses, _STRESS_LEVELS)
    annotations = {"accent": level > 0, "accent_type": level}
    return Transcript.from_words(syllables, starts, ends, path.stem, annotations=annotations)


def prepare(folder: Path, librispeech: Path) -> Corpus:
    heard = {path.stem for path in folder.glob("wav/*")}
    paths = [path for path in sorted(folder.glob("labsilb/*.labsilb")) if path.stem in heard]
    facts = {path.stem: Facts("emodb", speaker=path.stem[_SPEAKER], sentence=path.stem[_SENTENCE]) for path in paths}
    clips = with_audio(list(map(read_syllables, paths)), folder / "wav")
    prominence = read_text(librispeech / "helsinki_prominence_test.txt")
    return Corpus(clips, files={FACTS: facts_as_json(facts), "prominence.txt": prominence})
