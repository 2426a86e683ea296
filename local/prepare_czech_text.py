"""Czech Universal Dependencies treebanks as running text, in stretches of fifty sentences.

The training stretches are also left as train.conllu, for the tagger.
"""

from pathlib import Path

import numpy as np

from prosody.recipe.prepare import Corpus
from prosody.training.tagger import conllu_sentences
from prosody.transcripts.transcript import Transcript, Unit

STRETCH = 50


def prepare(folder: Path) -> Corpus:
    corpus, tagged = Corpus([]), []
    for path in sorted(folder.glob("*.conllu")):
        sentences = [rows for rows in conllu_sentences(path) if any(row[3] != "PUNCT" for row in rows)]
        for first in range(0, len(sentences), STRETCH):
            stretch, name = sentences[first : first + STRETCH], f"{path.stem}-{first:05}"
            spoken = [[row[1] for row in rows if row[3] != "PUNCT"] for rows in stretch]
            units = [Unit.QUESTION if "?" in (row[1] for row in rows[-2:]) else Unit.STATEMENT for rows in stretch]
            su = np.array(
                [unit * (n == len(words)) for words, unit in zip(spoken, units) for n in range(1, len(words) + 1)],
                np.int8,
            )
            corpus.reference.append(
                Transcript.from_words([word for words in spoken for word in words], recording=name, su=su)
            )
            if (place := len(corpus.reference) % 8) in (3, 7):
                (corpus.dev if place == 3 else corpus.test).append(name)
            else:
                tagged += ["".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in stretch]
    corpus.files["train.conllu"] = "".join(tagged)
    return corpus
