"""A bestiary of English intonational tunes. The corpus is non-commercial, and is only ever tested on."""

import csv
from pathlib import Path

from local.events.facts import FACTS, Facts, facts_as_json
from prosody.acoustics.sources import audio_files
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript


def prepare(folder: Path) -> Corpus:
    audio = audio_files(folder)
    clips, facts = [], {}
    for row in csv.DictReader(read_lines(folder / "data/responses.txt"), delimiter="\t"):
        name = Path(row["recordedFile"]).stem
        if name in audio and row["Contour"] != "NA":
            clips.append(Transcript.from_words(row["text"], recording=name, audio=AudioSource(str(audio[name]))))
            facts[name] = Facts("tunes", speaker=row["participant"], sentence=row["item"], tune=row["Contour"])
    return Corpus(clips, files={FACTS: facts_as_json(facts)})
