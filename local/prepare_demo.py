"""The bundled demo: paragraph N of script.txt is spoken in talkNN.opus."""

from pathlib import Path

from prosody.acoustics.sources import with_audio
from prosody.plumbing.files import read_text
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks


def prepare(folder: Path) -> Corpus:
    paragraphs = read_text(folder / "script.txt").strip().split("\n\n")
    talks = [
        labelled_by_marks(Transcript.from_words(text.split(), recording=f"talk{number:02}"))
        for number, text in enumerate(paragraphs, 1)
    ]
    return Corpus(with_audio(talks, folder))
