"""The files that the page saves, against the library's writers and in the commands that read them."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import CASES, ctm_text, timed
from report_pages import SCRIPT, decided, download, press, saved, sentences, written

import prosody
from prosody.transcripts.words import units_from_marks

MARKUP = r""";; recording show 1
A: <i> well </i> [ the * cat ]* <u> the dog </u> left /, { sorry } /. did it //?
B: no /~ \[noise\] and\/-or \<i> \;a b\: /@
;; recording show 2
C: yes /.
"""


def assert_same_table(path, expected):
    for ours, theirs in zip(prosody.read(path), prosody.read(expected), strict=True):
        for name in ("key", "words", "text", "speakers", "audio_channel"):
            assert getattr(ours, name) == getattr(theirs, name)
        for name in ("start", "end", "su", "attached"):
            np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name))
        assert ours.su_prob == pytest.approx(theirs.su_prob, abs=0.001)


@pytest.mark.parametrize("case", ["whisper_number.json", "japanese.json", "speakers"])
def test_an_uncorrected_transcript_is_saved_as_segment_writes_it(report, cli, case):
    if case == "speakers":
        first = decided("So $3.9 million is it? Yes.", speakers=["Ann Li"] * 5 + ["Bo"])
        first = replace(first, text=["So", "$3.9m", "", "is", "it?", "Yes."], start=np.append(np.nan, first.start[1:]))
        written(first, decided(channel="B", speakers=["Cy"] * 28), decided(recording="next call", audio_channel=1))
    else:
        cli("segment", CASES / "transcripts" / case, "--model", "en-fast", "-o", "system.tsv")
    page, given = report("system.tsv"), prosody.read("system.tsv")
    assert_same_table(saved(page), "system.tsv")
    for extension in ("txt", "mde"):
        assert saved(page, extension).read_text() == Path(written(*given, name=f"own.{extension}")).read_text()


def test_markup_that_the_page_does_not_edit_is_kept(report):
    Path("show.mde").write_text(MARKUP)
    expected = written(*prosody.read("show.mde"), name="expected.mde")
    assert saved(report("show.mde"), "mde").read_text() == Path(expected).read_text()


def test_a_part_can_be_saved(report):
    page = report(written(decided()))
    press(page, "ArrowDown ArrowRight")
    page.select_option("#extent", "cursor")
    assert saved(page, "txt").read_text() == "Good morning everyone.\nThank you for joining us today.\n"


def test_adapt_learns_from_a_transcript_that_was_corrected_by_keyboard_alone(report, cli):
    """This user ends a sentence at each `over`, which the model has never seen."""

    def radio_talk(words, recording):
        ends = units_from_marks(words) > 0
        text = " ".join(word.strip(".,?") + " over." * end for word, end in zip(words, ends.tolist()))
        Path(f"{recording}.txt").write_text(text)
        Path(f"{recording}.ctm").write_text(ctm_text(timed(text, recording, pause=0)))
        return text.split()

    def f(reference, hypothesis):
        return json.loads(cli("score", reference, hypothesis, "--format", "json").out)["f"]

    wanted = radio_talk(SCRIPT[:160], "first")
    radio_talk(SCRIPT[600:900], "second")
    page = report("first.ctm")
    said = set(np.cumsum([len(sentence.split()) for sentence in sentences(page)]) - 1)
    wrong = sorted(said ^ {at for at, word in enumerate(wanted) if word.endswith(".")})
    for step, at in zip(np.diff([0, *wrong]), wrong):
        press(page, f"ArrowRight*{step} {'Backspace' if at in said else '.'}")
    table = download(page)
    press(page, "Shift+Tab*2 ArrowDown")
    text = download(page)
    press(page, "ArrowDown")
    markup = download(page)
    assert len(wrong) > 5 and [path.suffix for path in (table, text, markup)] == [".tsv", ".txt", ".mde"]
    assert [f(path, "first.txt") for path in (table, text, markup)] == [100, 100, 100]

    assert cli("adapt", table, "--model", "en-fast", "-o", "adapted").status == 0
    for model in ("en-fast", "adapted"):
        cli("segment", "second.ctm", "--model", model, "-o", f"{model}.tsv")
    assert f("second.txt", "adapted.tsv") > f("second.txt", "en-fast.tsv") + 10


def test_units_without_a_written_form_get_their_marks(report):
    page = report(written(replace(decided("We open at nine. Do you?"), text=None)))
    assert saved(page, "txt").read_text() == "We open at nine.\nDo you?\n"
