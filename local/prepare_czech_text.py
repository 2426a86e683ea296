"""Czech Universal Dependencies treebanks as running text, in stretches of fifty sentences.

The training stretches are also left as train.conllu, for the tagger.
"""

from pathlib import Path

import numpy as np

from prosody.recipe.prepare import Corpus
from prosody.training.tagger import FORM, UPOS, conllu_sentences
from prosody.transcripts.transcript import Transcript, Unit

STRETCH = 50
ROUND, DEV_PLACE, TEST_PLACE = 8, 3, 7  # of so many stretches in a row, these are held out

ConlluRows = list[list[str]]


def spoken_words(sentence: ConlluRows) -> list[str]:
    return [row[FORM] for row in sentence if row[UPOS] != "PUNCT"]


def as_transcript(name: str, sentences: list[ConlluRows]) -> Transcript:
    words: list[str] = []
    su: list[Unit] = []
    for sentence in sentences:
        spoken = spoken_words(sentence)
        is_question = any(row[FORM] == "?" for row in sentence[-2:])  # a quotation mark may follow
        words += spoken
        su += [Unit.NONE] * (len(spoken) - 1) + [Unit.QUESTION if is_question else Unit.STATEMENT]
    return Transcript.from_words(words, recording=name, su=np.array(su, np.int8))


def prepare(folder: Path) -> Corpus:
    corpus, tagged = Corpus([]), []
    for path in sorted(folder.glob("*.conllu")):
        sentences = list(filter(spoken_words, conllu_sentences(path)))
        for first in range(0, len(sentences), STRETCH):
            stretch, name = sentences[first : first + STRETCH], f"{path.stem}-{first:05}"
            corpus.reference.append(as_transcript(name, stretch))
            place = len(corpus.reference) % ROUND
            if place == DEV_PLACE:
                corpus.dev.append(name)
            elif place == TEST_PLACE:
                corpus.test.append(name)
            else:
                tagged += ["".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in stretch]
    corpus.files["train.conllu"] = "".join(tagged)
    return corpus
