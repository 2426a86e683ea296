"""Role-played medical interviews: one channel, and punctuated transcripts without times.

The turn marks (D: and P:) are dropped, because most boundaries fall at a change of speaker.
"""

import re
from pathlib import Path

from prosody.acoustics.sources import audio_files, with_audio
from prosody.plumbing.files import read_text
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks, without_non_words


def prepare(folder: Path) -> Corpus:
    audio = audio_files(folder)
    interviews = []
    for path in sorted(path for path in folder.rglob("*.txt") if path.stem in audio):
        words = re.sub(r"^\s*[DP][:;]", " ", read_text(path), flags=re.MULTILINE).split()
        interviews.append(without_non_words(labelled_by_marks(Transcript.from_words(words, recording=path.stem))))
    return Corpus(with_audio(interviews, folder))
