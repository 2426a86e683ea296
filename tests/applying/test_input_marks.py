"""A recogniser's own words, marks and case, and input in other languages."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import CASES, ROOT, TALK, timed
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.languages.identify import detect_language, language_code
from prosody.transcripts.words import token_of, units_from_marks

OWN_TEXT = {
    "whisper_number": ["We paid $3,400,000 for the site.", "Sales rose 12.5% last year."],
    "whisper_pieces": ["The well-known shop sold 10,000 hats at $4.50 and grew 3.5% in the U.S. by 9:30."],
    "whisper_en": [
        "Mr. Smith met Dr. Jones of NASA in the U.S. on Jan. 5.",
        'He said, "We sold 1,200 iPhones for $3.5 million!"',
        "Wow!",
        "There are two reasons: cost; and speed.",
        "McDonald's, eBay and AT&T (all listed) rose 5%.",
        "Ask Siobhan O'Neill at OpenAI, e.g. by 5 p.m. today.",
    ],
    "punctuated": [
        "Wait... what did she say?",
        'She said, "Close the door."',
        "That was rude!",
        "Bring three things: bread, milk, and tea.",
        "(He forgot the tea.)",
        "Really?!",
    ],
    "initials": ["The book is by J. R. Hale.", "We met Anna K. Lind in Leeds."],
    "whisper_de": [
        "Guten Tag, meine Damen und Herren.",
        "Ich freue mich, dass Sie heute hier sind.",
        "Wie geht es Ihnen?",
        "Der Umsatz der Deutschen Bahn ist um 10 % gestiegen.",
        "Gibt es dazu Fragen?",
    ],
    "japanese": ["今日は雨です。", "傘を持ってきましたか？"],
}
SCRIPT = (ROOT / "egs/demo/corpus/script.txt").read_text().split()


def lines(cli, text, *options):
    result = cli("segment", "-", *options, stdin=text.encode())
    assert result.status == 0, result.err
    return result.out.splitlines()


@pytest.mark.parametrize("options", [[], ["--stream"], ["--input-marks", "keep"]], ids=" ".join)
@pytest.mark.parametrize("name", OWN_TEXT)
def test_well_punctuated_input_comes_back_as_it_was(cli, name, options):
    assert cli("segment", CASES / f"transcripts/{name}.json", *options).out.splitlines() == OWN_TEXT[name]


def test_titles_and_names_with_inner_capitals(cli):
    assert cli("segment", CASES / "transcripts/mr.ctm").out.replace(",", "") == "Thank you Mr. Smith for joining us.\n"
    shown = cli("segment", CASES / "transcripts/mixed_case.ctm").out.replace(",", "").replace(".", "").split()
    assert {"WhatsApp", "McDonald's", "LinkedIn", "eBay", "iPad"} <= set(shown)


@pytest.mark.parametrize("mode", ["use", "keep", "ignore"])
@pytest.mark.parametrize("word", [".NET", "R&D", "J. R. Hale", "C++", "#1", "501(c)(3)", "-5%", ".5", "a/b", "Straße"])
def test_all_that_is_part_of_a_word_stays(cli, word, mode):
    (line,) = lines(cli, f"We talked about the {word} thing in London.", "--input-marks", mode)
    assert f" {word} " in line or (mode == "ignore" and f" {word.upper()} " in line)


def test_case_is_taken_from_the_model_but_letters_from_the_input(en):
    shown = en.segment(prosody.Transcript.from_words("we went to see mr weiß in london and i'll go back")).text
    assert {"Weiß", "I'll"} <= {word.strip(",.") for word in shown}


@pytest.mark.parametrize(
    "sentences",
    [
        ["Am 3. Mai kam Dr. Weiß z.B. mit der Bahn.", "Er blieb bis zum 5.", "Dann fuhr er heim."],
        ["Comment allez-vous ?", "« Très bien, merci ! »", "M. Dupont est arrivé hier soir."],
        ["¿Dónde está el Sr. García?", "¡No lo sé!", "Creo que llegará mañana por la tarde."],
        ["Dne 3. května jsme např. jednali o zákonu.", "Děkuji vám za pozornost."],
        ["Мы приехали в 5 ч. вечера.", "Как дела?"],
        ["Τι κάνεις σήμερα;", "Είμαι πολύ καλά."],
        ["आज बारिश हो रही है।", "क्या आप छाता लाए हैं?"],
        ["هل أنت بخير اليوم؟", "نعم أنا بخير."],
        ["我用iPhone打电话，他没有接。", "你明天来吗？"],
    ],
    ids=lambda sentences: sentences[0][:8],
)
@pytest.mark.parametrize("options", [[], ["--stream"]], ids=" ".join)
def test_other_languages_are_cut_at_their_marks_and_left_alone(cli, sentences, options):
    assert lines(cli, " ".join(sentences), *options) == sentences


@pytest.mark.parametrize("options", [[], ["--stream"]], ids=" ".join)
def test_another_language_without_marks_is_an_error_that_names_it(cli, options):
    german = b"wir haben heute morgen kaffee getrunken und sind danach nach hause gefahren"
    result = cli("segment", "-", *options, stdin=german)
    assert (result.status, result.out) == (1, "") and "German" in result.err
    assert cli("segment", "-", "--language", "en", *options, stdin=german).status == 0
    assert "Czech" in cli("segment", "-", "--language", "cs", *options, stdin=b"thank you for that").err
    assert "names no language" in cli("segment", "-", "--language", "q9", *options, stdin=german).err


def test_the_language_comes_from_the_option_then_the_file_then_the_words(cli):
    Path("a.json").write_text(json.dumps({"text": "thank you for that", "segments": [], "language": "french"}))
    assert "French" in cli("segment", "a.json").err
    assert cli("segment", "a.json", "--language", "en-GB").out == "Thank you for that.\n"
    assert {language_code(name) for name in ("English", "en_US", "eng", "<|en|>")} == {"en"}


@pytest.mark.parametrize(
    "text", ["yes", "juan carlos garcia", "giuseppe verdi milano", "12 40 7.5", "no no no", "uh huh mm", "a b c d e"]
)
def test_short_input_names_and_numbers_stay_english(text):
    assert detect_language(text.split()) in ("en", None)


def test_the_model_takes_over_where_the_marks_vanish(en):
    mixed = SCRIPT[:300] + list(map(token_of, SCRIPT[300:700])) + SCRIPT[700:1000]
    result, truth = en.segment(prosody.Transcript.from_words(mixed)), units_from_marks(SCRIPT[:1000]) > 0
    alone = en.segment(prosody.Transcript.from_words(mixed), input_marks="ignore")
    assert result.text[350:650] == alone.text[350:650] and result.boundaries[350:650].sum() > 15
    assert (result.boundaries != truth)[:250].sum() < (alone.boundaries != truth)[:250].sum()


def test_a_sentence_without_capitals_among_cased_ones_gets_them(cli):
    shown = lines(
        cli, "Good morning, everyone. Thank you for coming. before i start i'd like to go to london. Let us begin."
    )
    assert shown[2].replace(",", "") == "Before I start I'd like to go to London."


def test_one_last_full_stop_does_not_make_text_punctuated(cli):
    assert len(lines(cli, " ".join(map(token_of, TALK.split())) + ".")) >= 4


def test_stops_in_absurd_places_lose_their_weight(en):
    words = list(map(token_of, SCRIPT[:1000]))
    scattered = [word + "." * (at % 11 == 5) for at, word in enumerate(words)]
    plain, misled = (en.segment(prosody.Transcript.from_words(side)).boundaries for side in (words, scattered))
    assert (misled & ~plain)[5::11].mean() < 0.1 and (misled & plain).sum() > 0.85 * plain.sum()


def test_only_a_recogniser_that_punctuates_badly_gets_commas_and_question_marks(en):
    plain = [word.replace(",", "").replace("?", ".") for word in SCRIPT[:1500]]
    careless = re.sub(r" the (\w)", lambda found: f" the. {found[1].upper()}", " ".join(plain)).split()
    good, bad = (en.segment(prosody.Transcript.from_words(side)).text for side in (plain, careless))
    for mark in ",?":
        places = [at for at, word in enumerate(SCRIPT[:1500]) if word.endswith(mark)]
        assert np.mean([good[at].endswith(mark) for at in places]) < 0.1
        assert np.mean([bad[at].endswith(mark) for at in places]) > 0.4


@pytest.mark.parametrize("options", [[], ["--stream"]], ids=" ".join)
def test_marks_that_stand_apart_or_on_a_tag(cli, options):
    assert lines(cli, "Thank you , Anna . We met at [inaudible]. It was good – very good .", *options) == [
        "Thank you, Anna.",
        "We met at [inaudible].",
        "It was good – very good.",
    ]


PIECES = st.sampled_from(["we", "left", "Early", "U.S.", "Mr.", "3.5", "[noise]", "<sil>", "雨", "so"])
MARKS = st.sampled_from(["", "", "", ".", ",", "?", "!", "。", "？", "।", "؟", '."', ";", " .", " ?"])


@given(st.lists(st.tuples(PIECES, MARKS), min_size=1, max_size=12), st.sampled_from(["use", "keep", "ignore"]))
def test_no_word_is_changed_and_no_mark_is_doubled(en, marked, mode):
    words = " ".join(word if word.endswith(".") else word + mark for word, mark in marked).split()
    stream = en.stream(input_marks=mode, language="en")
    streamed = [sentence for word in words for sentence in stream.push(word)] + stream.flush()
    for results in ([en.segment(prosody.Transcript.from_words(words), input_marks=mode, language="en")], streamed):
        shown = [word for result in results for word in result.text]
        assert [word for result in results for word in result.words] == words
        assert list(map(token_of, shown)) == list(map(token_of, words))
        has_loose_marks = not all(map(token_of, words))  # the input's own can then stand side by side
        if mode == "ignore" or not has_loose_marks:
            assert all(sum(word.count(mark) for mark in "?!。？।؟;,") <= 1 and ".." not in word for word in shown)


def test_a_batch_with_default_ids_equals_single_calls(en):
    batch = [timed(text) for text in (TALK, "Yes. I think so.", "What was that? Nothing at all.")]
    batch = [prosody.Transcript.from_words(one.words, one.start, one.end) for one in batch]
    together = en.segment(batch)
    assert [one.su_prob.tolist() for one in together] == [en.segment(one).su_prob.tolist() for one in batch]
    assert prosody.score(together, together).f == 100
    channels = en.segment([replace(one, channel=name) for one, name in zip(batch, "ABC")])
    assert not np.array_equal(channels[0].su_prob, together[0].su_prob)


def test_a_string_is_split_into_words():
    assert prosody.Transcript.from_words("thank you").words == ["thank", "you"]
