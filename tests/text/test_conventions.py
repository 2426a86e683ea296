"""Spanish and French marks."""

import pytest

from prosody import languages
from prosody.text.conventions import by_convention
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks, token_of, units_from_marks


def shown(text, language):
    return by_convention(labelled_by_marks(Transcript.from_words(text)), languages.language(language)).text


@pytest.mark.parametrize(
    "right",
    [
        "¿Vienes mañana? No lo sé.",
        "Señor ministro, ¿qué va a hacer?",
        "Pero, ¿por qué lo dice?",
        "Hace frío, ¿verdad?",
        "¡Qué sorpresa!",
    ],
)
def test_spanish_opens_questions_and_exclamations_once(right):
    assert shown(right.replace("¿", "").replace("¡", ""), "es") == shown(right, "es") == right.split()


def test_a_spanish_statement_loses_a_stray_opening_mark():
    assert shown("¿Vienes mañana.", "es") == ["Vienes", "mañana."]


def test_french_marks_get_a_space_and_are_read_back():
    words = shown("Tu viens à 12:30? Oui: vite! Bien.", "fr")
    assert words == ["Tu", "viens", "à", "12:30\u00a0?", "Oui\u00a0:", "vite\u00a0!", "Bien."]
    assert units_from_marks(words, "fr").tolist() == [0, 0, 0, 2, 0, 1, 1] and token_of(words[5]) == "vite"
