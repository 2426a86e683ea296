"""A bestiary of English intonational tunes. The corpus is non-commercial, and is only ever tested on."""

import csv
import json
from pathlib import Path

from prosody.acoustics.sources import audio_files
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript


def prepare(folder: Path) -> Corpus:
    audio, clips, labels = audio_files(folder), [], {}
    for row in csv.DictReader(read_lines(folder / "data/responses.txt"), delimiter="\t"):
        if (name := Path(row["recordedFile"]).stem) in audio and row["Contour"] != "NA":
            clips.append(
                Transcript.from_words(row["text"].split(), recording=name, audio=AudioSource(str(audio[name])))
            )
            labels[name] = {
                "corpus": "tunes",
                "speaker": row["participant"],
                "sentence": row["item"],
                "tune": row["Contour"],
            }
    return Corpus(clips, files={"labels.json": json.dumps(labels)})
