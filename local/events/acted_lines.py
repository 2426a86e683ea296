"""The lines of Beneath a Steel Sky as questions and statements, by the script's marks."""

import re

from local.events.clips import Clip
from prosody.languages import language
from prosody.recipe.set_names import REFERENCE, DataSet
from prosody.transcripts.transcript import Unit

ACTED = DataSet(REFERENCE, recipe="focus", corpus="steel_sky")
CREDIT = {
    "data": str(ACTED),
    "credit": "Beneath a Steel Sky, Revolution Software",
    "licence": "freeware, as in Debian",
}
STATEMENT, WH_QUESTION, YES_NO_QUESTION = "statement", "wh-question", "yes/no question"
_HELD_OUT_RANGES = ("0", "3", "6")  # ranges of lines stand in for speakers


def kind_of(line: Clip) -> str:
    """Of its last sentence."""
    if line.transcript.units[-1] != Unit.QUESTION:
        return STATEMENT
    words = re.findall(r"\w+", line.transcript.sentences()[-1].text.lower())
    return YES_NO_QUESTION if language("en").wh_words.isdisjoint(words) else WH_QUESTION


def is_held_out(line: Clip) -> bool:
    return line.facts.speaker in _HELD_OUT_RANGES
