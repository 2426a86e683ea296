"""A user's names and terms."""

from pathlib import Path

import pytest
from conftest import ctm_text, timed
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.text.glossary import Glossary

SPOKEN = "We moved the xqlite probes to bank of montreal. Kubectl reads ibm's logs."
TERMS = ["xQLite", "Bank of Montreal", "kubectl", "IBM"]
WANTED = "We moved the xQLite probes to Bank of Montreal.\nKubectl reads IBM's logs.\n"


def kept(en, text, *terms):
    result = en.segment(prosody.Transcript.from_words(text), input_marks="keep", language="en", glossary=terms)
    return " ".join(result.text)


@pytest.mark.parametrize("options", [(), ("--stream",)])
@pytest.mark.parametrize(("opening", "line_end"), [("", "\n"), ("\ufeff", " \r\n\r\n")])
def test_terms_get_their_spelling(cli, options, opening, line_end):
    Path("a.ctm").write_text(ctm_text(timed(SPOKEN)))
    Path("terms.txt").write_bytes((opening + line_end.join(TERMS)).encode())
    assert cli("segment", "a.ctm", "--glossary", "terms.txt", *options).out == WANTED
    assert cli("segment", "a.ctm", *options).out != WANTED


@pytest.mark.parametrize(
    ("text", "terms", "wanted"),
    [
        ("See new york times and new york.", ["NEW york", "New York Times"], "See New York Times and NEW york."),
        ("It is new. York is old.", ["New York"], "It is new. York is old."),
        ('Buy "coca cola," or coca-cola.', ["Coca-Cola"], 'Buy "Coca Cola," or Coca-Cola.'),
        ("Net income from .net rose.", [".NET"], "Net income from .NET rose."),
        ("Iphones, it's said, need it.", ["iPhone", "IT"], "iPhones, it's said, need IT."),
        ("Ask bank [noise] of montreal.", ["Bank of Montreal"], "Ask Bank [noise] of Montreal."),
    ],
)
def test_what_counts_as_the_term(en, text, terms, wanted):
    assert kept(en, text, *terms) == wanted


def test_a_pause_inside_a_term_ends_no_sentence(en):
    words = timed("They hired the band called wet. Leg for the party.", pause=1.5)
    words.words[6] = "we"
    plain, told = en.segment(words), en.segment(words, glossary=["Wet We"])
    assert told.su_prob[5] == pytest.approx(plain.su_prob[5] / 100) and told.text[5:7] == ["Wet", "We"]


def test_a_wrong_glossary_names_its_line(cli, talk):
    for text, message in (("US\nus\n", "line 2: us is also spelled US"), ("word " * 21, "line 1: a term has at most")):
        Path("terms.txt").write_text(text)
        assert message in cli("segment", "talk.ctm", "--glossary", "terms.txt").err
    Path("terms.txt").write_text("IBM\n")
    assert cli("segment", "talk.ctm", "--glossary", "terms.txt", "-o", "terms.txt").status
    assert Path("terms.txt").read_text() == "IBM\n"


@given(st.lists(st.text("abc", min_size=1, max_size=2), max_size=12), st.sets(st.text("AB -.", max_size=6), max_size=1))
def test_only_case_changes(en, words, terms):
    plain = en.segment(prosody.Transcript.from_words(words), input_marks="keep", language="en")
    assert [word.lower() for word in Glossary(terms).spelled(plain).display] == words
