"""Correcting a transcript in the browser."""

import random

import pytest
from conftest import TALK
from report_pages import decided, download, press, saved, sentences, texts, type_over, word, written

import prosody
from prosody.transcripts.transcript import Unit


def test_marks_and_capitals_follow_the_sentence_ends(report):
    text = 'We met Ann. Ann left the U.S. then she said "stop". I saw Mr. Li there.'
    page = report(written(decided(text)))
    press(page, "ArrowDown . ArrowRight*4 . ArrowRight*4 , ArrowRight*2 Shift+Slash")
    assert sentences(page) == ["We met Ann Ann left the U.S.", 'Then she said "stop", I saw?', "Mr. Li there."]
    press(page, "Backspace ArrowUp . Home c")
    assert sentences(page) == ['we met Ann Ann left the U.S. then she said "stop", I saw Mr. Li there.']


def test_text_without_spaces_gets_its_own_marks(report, tmp_path):
    (tmp_path / "rain.txt").write_text("今日は雨です。傘を持ってきましたか？")
    page = report("rain.txt", "--language", "ja")
    press(page, ", ArrowRight .")
    assert saved(page, "txt").read_text() == "今日は雨です，傘を持ってきましたか。\n"


def test_each_type_and_region_reaches_the_file(report):
    page = report(written(decided("Well we we left. Right. Did you.")))
    press(page, "f ArrowRight Shift+ArrowRight e ArrowDown - ArrowDown b ArrowDown ?")
    assert (texts(page, ".word.filler"), texts(page, ".word.edit")) == (["Well"], ["we", "we"])
    assert saved(page, "mde").read_text().splitlines()[1:] == [
        "<i> well </i> [ we we ]* left /-",
        "right /@",
        "did you /?",
    ]
    (table,) = prosody.read(saved(page))
    assert table.su.tolist() == [0, 0, 0, Unit.INCOMPLETE, Unit.BACKCHANNEL, 0, Unit.QUESTION]
    assert table.annotations["filler"].nonzero()[0].tolist() == [0]
    assert table.annotations["edit"].nonzero()[0].tolist() == [1, 2]


def test_words_are_retyped_split_and_deleted(report):
    given = decided("Uh we gonna sea it it. Fine.")
    page = report(written(given))
    press(page, "Delete ArrowRight*2")
    type_over(page, "are going to")
    press(page, "ArrowDown Delete ArrowLeft r")
    page.keyboard.type("them")  # over the word, and not over its mark
    press(page, "Enter ArrowLeft r x Escape")
    assert sentences(page) == ["We are going to sea them.", "Fine."]
    type_over(page, "see!")
    (table,) = prosody.read(saved(page))
    assert table.words == "we are going to see them fine".split()
    assert [sentence.text for sentence in table.sentences()] == ["We are going to see!", "Them.", "Fine."]
    assert (table.start[1], table.end[3]) == (given.start[2], given.end[2])
    assert table.end[1:3] == pytest.approx(table.start[2:4]) and (table.end > table.start).all()


def test_the_mouse_does_it_too(report):
    page = report(written(decided()))
    page.locator(".gap").nth(4).click()
    word(page, "Good").click()
    page.get_by_role("button", name="Comma").click()
    word(page, "joining").drag_to(word(page, "us"), source_position={"x": 3, "y": 8})
    page.get_by_role("button", name="Edit region").click()
    word(page, "morning").dblclick()
    page.keyboard.type("evening")
    word(page, "back?").click()
    assert sentences(page)[:3] == ["Good, evening everyone.", "Thank you.", "For joining us today."]
    assert texts(page, ".word.edit") == ["joining", "us"]
    assert texts(page, "[aria-pressed=true]") == ["Question ?"]


def test_any_corrections_are_shown_as_saved_and_can_be_undone_and_redone(report):
    page = report(written(decided(), decided("Yes. I can hear you. Go on.", channel="B")))
    before, keys = saved(page).read_text(), ". ? - b , c f e Delete Backspace ArrowDown ArrowUp ArrowLeft".split()
    press(page, " ".join(random.Random(0).choices([*keys, *["ArrowRight"] * 8], k=70)))
    after, shown = saved(page).read_text(), sentences(page)
    assert after != before
    assert sorted(filter(None, shown)) == sorted(filter(None, saved(page, "txt").read_text().splitlines()))
    press(page, "Control+z*40")
    assert saved(page).read_text() == before and not texts(page, ".word.corrected")
    press(page, "Control+Shift+z*40")
    assert saved(page).read_text() == after
    page.reload()
    assert sentences(page) == shown and download(page).read_text() == after


def test_corrections_stay_with_their_transcript_until_they_are_discarded(report):
    page = report(written(decided()))
    press(page, "ArrowRight .")
    page.reload()
    assert sentences(page)[0] == "Good morning." and texts(page, ".cursor") == ["morning."]
    assert sentences(report(written(decided(TALK.replace("short", "brief")))))[0] == "Good morning everyone."
    page = report(written(decided()))
    assert page.inner_text("#corrected") == "2 words corrected"
    page.click("#discard")
    page.reload()
    assert " ".join(sentences(page)) == TALK


def test_a_browser_that_keeps_nothing_is_named(report):
    page = report(written(decided()))
    assert not page.is_visible("#unstored")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    press(page, ".")
    assert page.is_visible("#unstored") and sentences(page)[0] == "Good."


def test_keys_that_are_no_commands_are_left_to_the_browser(report, talk):
    page = report(written(decided()), "--audio", "talk.wav")
    page.evaluate("cancelled = []; addEventListener('keydown', e => e.defaultPrevented && cancelled.push(e.key))")
    word(page, "Thank").click()
    press(page, "Control+f Control+c Control+p Alt+f PageDown q Enter Shift+Tab")
    assert page.evaluate("[cancelled, document.activeElement.id]") == [["Enter"], "save"]
    press(page, "c .")  # these are not for the transcript now
    assert " ".join(sentences(page)) == TALK


def test_stepping_goes_by_doubt_or_by_error(report, talk):
    text = TALK.replace("today. Can", "today can").replace("things to", "things. To")
    page = report(written(decided(text, doubts={1: 0.1, 8: 0.45, 19: 0.7})), "--reference", "talk.txt")

    def visited(keys):
        return [press(page, key) or texts(page, ".cursor")[0] for key in keys.split()]

    assert visited("n n n n Shift+N") == ["today", "things.", "morning", "morning", "things."]
    assert page.inner_text("#status").startswith("Uncertain boundary 2 of 3")
    assert visited("x x Shift+X . x x") == ["today", "things.", "today", "today.", "things.", "things."]
    assert page.inner_text("#status").startswith("Error 1 of 1")
