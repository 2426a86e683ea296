"""Two emphasis corpora. SP2 has each sentence neutral and emphasised, some with the emphasised word marked in time.
In the lines of Beneath a Steel Sky, the script's capitals are the marks.

text.tsv (`id<TAB>subtitle`, no header) is not part of the game as published.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from local.events.facts import FACTS, Facts, facts_as_json
from prosody.acoustics.sources import audio_files
from prosody.formats.textgrid import open_grid
from prosody.plumbing.files import read_lines
from prosody.recipe.prepare import Corpus
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import labelled_by_marks, split_marks, without_non_words

_SENTENCE = slice(0, 3)  # in SP2's names: A01 is neutral, and A01E the same sentence with emphasis
_RANGES = 10  # neighbouring lines share a scene, so ranges of them are held out
_LONGEST_ACRONYM = 4


def _sp2_clip(path: Path, name: str, grid: Path) -> Transcript:
    """Its only words are the marked ones. `focus` is known for every moment if there is a TextGrid."""
    entries = open_grid(grid).getTier("emphasis").entries if grid.exists() else []
    marked = [entry for entry in entries if entry.label.strip() in ("+", "++")]
    start, end = [entry.start for entry in marked], [entry.end for entry in marked]
    focus = {"focus": np.ones(len(marked), bool)}
    return Transcript.from_words(
        ["marked"] * len(marked), start, end, name, audio=AudioSource(str(path)), annotations=focus
    )


def _sp2(corpus: Path) -> Iterator[tuple[Transcript, Facts]]:
    for folder in sorted(corpus.glob("audio/*/*")):
        language = folder.parent.name
        speaker = f"{language}_{folder.name}"
        for stem, path in sorted(audio_files(folder).items()):
            grid, sentence = folder / "annotations" / f"{stem}.TextGrid", stem[_SENTENCE]
            facts = Facts("sp2", speaker, sentence, language, focus=stem != sentence, timed=grid.exists())
            yield _sp2_clip(path, f"{speaker}_{stem}", grid), facts


def _bare(word: str) -> str:
    letters, _ = split_marks(word)
    return letters


def _is_emphasised(word: str, seen_in_lower_case: set[str]) -> bool:
    """A name that is always in capitals, such as LINC, is no emphasis."""
    return len(word) > 1 and word.isupper() and (word.lower() in seen_in_lower_case or len(word) > _LONGEST_ACRONYM)


def _steel_sky(corpus: Path) -> Iterator[tuple[Transcript, Facts]]:
    audio = audio_files(corpus / "audio")
    rows = (line.rstrip("\n").partition("\t") for line in read_lines(corpus / "text.tsv"))
    lines = [(name, text) for name, _, text in rows if name in audio]
    seen_in_lower_case = {_bare(word).lower() for _, text in lines for word in text.split() if not word.isupper()}
    for number, (name, text) in enumerate(lines):
        words = text.replace("...", "... ").split()
        focus = np.array([_is_emphasised(_bare(word), seen_in_lower_case) for word in words], bool)
        source = AudioSource(str(audio[name]))
        clip = Transcript.from_words(words, recording=name, audio=source, annotations={"focus": focus})
        if len(clip := without_non_words(labelled_by_marks(clip))):
            yield clip, Facts("steel_sky", speaker=str(number * _RANGES // len(lines)), focus=bool(focus.any()))


def prepare(sp2: Path, steel_sky: Path) -> Corpus:
    clips = [*_sp2(sp2), *_steel_sky(steel_sky)]
    facts = {clip.recording: own for clip, own in clips}
    return Corpus([clip for clip, _ in clips], files={FACTS: facts_as_json(facts)})
