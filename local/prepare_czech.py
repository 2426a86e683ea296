"""The voiced Czech lines of Fish Fillets NG, with the subtitles' punctuation.

fillets_cs.tsv is not part of the game as published. It has a header and the columns `ogg role seconds text`,
where ogg is a path under the game's sound folder. Each clip is a recording, whose last word is not scored.
"""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import labelled_by_marks, without_non_words


def prepare(text: Path, sound: Path) -> Corpus:
    clips = []
    for row in csv.DictReader(read_lines(text / "fillets_cs.tsv"), delimiter="\t", quoting=csv.QUOTE_NONE):
        level, *_, line = Path(row["ogg"]).with_suffix("").parts
        clip = Transcript.from_words(
            row["text"].split(), recording=f"{level}.{line}", audio=AudioSource(str(sound / row["ogg"]))
        )
        if len(clip := without_non_words(labelled_by_marks(clip))) > 1 and (sound / row["ogg"]).exists():
            clips.append(replace(clip, scored=np.arange(len(clip)) < len(clip) - 1))
    return Corpus(list({clip.recording: clip for clip in clips}.values()))
