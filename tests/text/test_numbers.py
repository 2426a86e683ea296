"""Spoken numbers in their written form."""

import re
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from conftest import ctm_text, segmented, timed
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

import prosody
from prosody.applying.publishing import outside_numbers
from prosody.languages import language
from prosody.text.numbers.cardinals import LARGE
from prosody.text.numbers.english import NUMERALS
from prosody.text.numbers.writing import with_numbers

WRITTEN = """
three point nine million dollars | $3.9 million
a hundred and twenty thousand dollars | $120,000
two dollars and five cents a share | $2.05 a share
a dollar fifty | $1.50
up point five percent | up 0.5%
two and a half per cent | 2.5%
twelve point oh five | 12.05
one fifty million | 150 million
fifteen hundred people | 1,500 people
two thousand and twenty people | 2020 people
five to ten percent | 5 to 10%
between fifty and fifty one million dollars | between $50 and $51 million
between two hundred and three hundred | between 200 and 300
five thousand and six thousand | 5,000 and 6,000
nine thousand and four point seven million | 9,000 and 4.7 million
five million twenty twenty | 5 million 2020
twenty twenty five percent | 20 25%
twenty-five basis points | 25 basis points
a twelve month period | a 12-month period
on slide four | on slide 4
in nineteen oh five | in 1905
in two thousand eight | in 2008
by twenty fifty | by 2050
the nineteen nineties | the 1990s
july twenty third twenty twenty | july 23rd, 2020
june thirty twenty twenty one | june 30, 2021
july twenty twenty | july 2020
the first of may | the 1st of may
two thousand twenty first quarter | 2020 first quarter
the twenty first century | the 21st century
the one hundred and twelfth time | the 112th time
nine thirty a m eastern | 9:30 a.m. eastern
at ten fifteen | at 10:15
five five five one two three four | 555-1234
one eight hundred five five five oh one nine nine | 1-800-555-0199
room one oh one | room 101
q three twenty twenty | Q3 2020
q one q two | Q1 Q2
our ten k and ten q | our 10-K and 10-Q
covid nineteen | COVID-19
five g and r and d | 5G and R&D
a u s company | a U.S. company
the c e o of i b m | the CEO of IBM
in the u s i think | in the U.S. i think
at w w w dot example dot com slash news | at www.example.com/news
3.9 million dollars | $3.9 million
"""
UNCHANGED = """
one of them
the first quarter
wait a second
a thirty second delay
no one has two or three
this one and that one
we may first ask
a tenth of it
two thirds
a few hundred
four or five thousand dollars
two three hundred
half a million dollars
a million reasons
at one point two of them left
at this point five people left
three twenty five
one two three go
three point uh nine million
i i think a a lot
the dot com bubble
oh one more
$3,400 or 12.5%
"""


def written(text, code="en", **options):
    return with_numbers(segmented(text), language(code), **options).joined()


def test_numbers_are_written_as_a_transcriber_does():
    pairs = dict(line.split(" | ") for line in WRITTEN.strip().splitlines())
    assert {spoken: written(spoken) for spoken in pairs} == pairs


def test_words_stay_where_they_read_better_or_are_in_doubt():
    lines = UNCHANGED.strip().splitlines()
    assert list(map(written, lines)) == lines


@settings(max_examples=400)
@given(st.integers(10, 999) | st.integers(10, 10**13) | st.integers(1, 9999).map((10**5).__mul__), st.booleans())
def test_no_value_changes(value, says_and):
    spoken = num2words(value).replace(",", "")
    spoken = spoken if says_and else spoken.replace(" and ", " ").replace("-", " ")
    parts = re.findall(r"([\d,]+)(?: (\w+illion))?", shown := written(f"we sold {spoken} units"))
    assert sum(Decimal(digits.replace(",", "")) * LARGE.get(scale, 1) for digits, scale in parts) == value, shown


@given(st.integers(1901, 2029).filter((1920).__ne__), st.integers(10, 999))
def test_years_and_ordinals_are_those_of_num2words(year, place):
    assert written(f"in {num2words(year, to='year')}".replace("oh-", "oh ")) == f"in {year}"
    if place % 100:
        assert written(f"the {num2words(place, to='ordinal')}") == f"the {num2words(place, to='ordinal_num')}"


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*sorted(NUMERALS), *"a and point oh q k m dot com may dollars uh 5 <unk> -".split()])))
def test_any_words_keep_their_rows_and_can_be_traced(words):
    result = with_numbers(segmented(" ".join(words)), language("en"))
    assert result.words == words and [not shown for shown in result.text] == result.annotations["merged"].tolist()


@pytest.mark.parametrize(
    ("code", "spoken", "expected"),
    [
        ("de", "ein Haus, dreiundvierzig Jahre, drei Komma fünf Prozent", "ein Haus, 43 Jahre, 3,5 %"),
        ("de", "zwei Komma fünf Millionen oder ein paar hundert", "2,5 Millionen oder ein paar hundert"),
        ("de", "zwischen fünf und zwanzig", "zwischen fünf und zwanzig"),
        ("fr", "un homme neuf a vingt et un pour cent", "un homme neuf a 21 %"),
        ("es", "treinta y dos mil casas", "32000 casas"),
        ("it", "sei a ventitré per cento", "sei a 23%"),
        ("nl", "negentien negentig of drieënveertig", "negentien negentig of 43"),
        ("pt", "um ano em dois mil e vinte", "um ano em 2020"),
        ("cs", "dvacet let", "dvacet let"),
    ],
)
def test_other_languages(code, spoken, expected):
    assert written(spoken, code) == expected


def test_a_number_takes_its_words_marks_and_stops_at_ends_and_turns():
    assert written("Twenty. Five percent? In the u s.") == "20. 5%? In the U.S."
    two = replace(segmented("twenty five"), speakers=["a", "b"])
    assert with_numbers(two, language("en")).text == ["20", "five"]


def test_the_inputs_marks_and_names_are_respected(en):
    def shown(text, **options):
        return en.segment(prosody.Transcript.from_words(text), numbers=True, input_marks="keep", **options).joined()

    assert shown('We saw Twenty One Pilots ("forty, two").') == 'We saw Twenty One Pilots ("40, two").'
    assert shown("We saw twenty one pilots.", glossary=["Twenty One Pilots"]) == "We saw Twenty One Pilots."


@pytest.mark.parametrize(
    ("words", "given", "ends"),
    [
        ("two million dollars we", [0, 0.95, 0, 0], [2]),
        ("three point nine so", [0, 0.95, 0, 0], [2]),
        ("twenty twenty one of", [0, 0.95, 0, 0], [1]),
        ("four hundred and two so", [0.7, 0, 0, 0, 0], []),
    ],
)
def test_only_a_sure_end_between_two_numbers_stands(words, given, ends):
    assert np.flatnonzero(outside_numbers(np.array(given), words.split(), language("en")) > 0.5).tolist() == ends


def test_the_command_and_streams_agree(cli):
    call = timed("Revenue in q three was three point. nine million dollars. That is up twelve percent.")
    Path("call.ctm").write_text(ctm_text(call))
    for stream in ([], ["--stream"]):
        result = cli("segment", "call.ctm", "--numbers", "--format", "tsv", *stream)
        assert result.column("word") == call.words and result.column("merged").count("1") == 6
        assert [text.rstrip(".,") for text in result.column("text")[5:10]] == ["$3.9 million", "", "", "", ""]
    assert not re.search(r"\d", cli("segment", "call.ctm").out)


def test_a_language_without_rules_is_named(cli):
    assert "Polish (pl) has no rules" in cli("segment", "-", "--numbers", "--language", "pl", stdin=b"Sto lat.").err
