"""The AMI Meeting Corpus' manual annotations: a boundary is a `.`, `?` or `!` in the transcript.

Forty meetings also have fillers and edit regions, in the folder disfluency/.
"""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from local.disfluencies import NITE, from_ami
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks, without_non_words


def read_channel(path: Path, disfluencies: Path) -> Transcript:
    words: list[str] = []
    text: list[str] = []
    start, end, numbers = [], [], []
    for element in ElementTree.parse(path).iter("w"):
        spelling = (element.text or "").replace("_", "")  # letters are spelled out as in L_C_D_
        if element.get("punc") and text:
            if not text[-1].endswith(spelling) or len(spelling) > 1:  # a mark is not doubled
                text[-1] += spelling
        elif spelling and not element.get("punc"):
            words.append(spelling.lower())
            text.append(spelling)
            start.append(float(element.get("starttime", "nan")))
            end.append(float(element.get("endtime", "nan")))
            numbers.append(int(re.findall(r"\d+", element.attrib[f"{NITE}id"])[-1]))
    meeting, channel, _ = path.name.split(".", 2)
    transcript = Transcript.from_words(words, start, end, meeting, channel, text=text)
    if (layer := disfluencies / f"{meeting}.{channel}.disfluency.xml").exists():
        transcript = replace(transcript, annotations=from_ami(layer, numbers))
    return without_non_words(labelled_by_marks(transcript))


def prepare(folder: Path, extra: Path | None = None) -> Corpus:
    disfluencies = (extra or folder) / "disfluency"
    channels = (read_channel(path, disfluencies) for path in sorted(folder.glob("words/*.words.xml")))
    return Corpus([channel for channel in channels if len(channel)])
