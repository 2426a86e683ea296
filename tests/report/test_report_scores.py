"""What is scored, how it is labelled, and choosing what is shown."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import TALK
from report_pages import SCRIPT, decided, press, sentences, table_rows, texts, written

from prosody.recipe.reported import condition_of
from prosody.recipe.results import FINAL, Results
from prosody.report.contents import Contents
from prosody.report.page import write_report
from prosody.scoring.compare import Comparison
from prosody.scoring.intervals import intervals

WORSE = TALK.replace("everyone. Thank", "everyone thank").replace("things to", "things. To")


def f_of(cells):
    return float(cells[-1].split()[0])


def results(references, **said):
    """As a recipe has them. The final model is right, and the others end sentences where their texts do."""
    truth = np.concatenate([reference.boundaries for reference in references])
    decisions = {name: np.tile(decided(text).boundaries, len(references)) for name, text in said.items()}
    decisions[FINAL] = truth
    posteriors = {name: np.where(own, 0.9, 0.1) for name, own in decisions.items()}
    return Results([Comparison(own, own, own) for own in references], truth, posteriors, decisions, {})


def test_inputs_are_scored_alike_in_any_place_and_labelled(report, cli, talk):
    Path("marked.txt").write_text(WORSE)
    inputs = ["marked.txt", written(decided()), "talk.ctm"]
    backwards = table_rows(report(*inputs[::-1], "--reference", "talk.txt"), "models")
    page = report(*inputs, "--reference", "talk.txt")
    rows = table_rows(page, "models")
    assert rows == backwards
    assert dict(zip(rows, texts(page, ".origin"))) == {
        "marked.txt": "the file's own punctuation",
        "marked.txt + en-fast": "segmented by the model en-fast",
        "system.tsv": "the file's own sentence units",
        "talk.ctm + en-fast": "segmented by the model en-fast",
    }
    cli("segment", "talk.ctm", "--model", "en-fast", "-o", "fast.tsv")
    for name, path in (("marked.txt", "marked.txt"), ("talk.ctm + en-fast", "fast.tsv")):
        scored = json.loads(cli("score", "talk.txt", path, "--format", "json").out)
        assert f_of(rows[name]) == pytest.approx(scored["f"], abs=0.05) and scored["f"] > 50


def test_the_table_marks_the_best_and_has_intervals(report, talk):
    page = report(written(decided(WORSE), name="worse.tsv"), written(decided()), "--reference", "talk.txt")
    low, high = intervals(decided().boundaries, decided(WORSE).boundaries)["f"]
    assert table_rows(page, "models")["worse.tsv"][-1] == f"80.0 {low:.1f}–{high:.1f}"
    assert texts(page, ".best button") == ["system.tsv"] and page.locator(".curve").count() == 2
    assert [texts(page, f".word.{verdict}") for verdict in ("miss", "alarm")] == [["everyone"], ["things."]]
    page.get_by_role("button", name="system.tsv").click()
    assert " ".join(sentences(page)) == TALK and page.locator(".word.hit").count() == 5


def test_the_transcript_and_the_speakers_follow_the_choice(browse, tmp_path):
    both = [decided(recording=name, speakers=[speaker] * 28) for name, speaker in (("one", "Ann"), ("two", "Bo"))]
    heard = [replace(own, text=[text.replace("Good", "Could") for text in own.text]) for own in both]
    conditions = [condition_of(name, results(own, pause=WORSE)) for name, own in (("asr", heard), ("ref", both))]
    write_report(tmp_path / "report.html", Contents("calls", conditions, 1, usage={"pause.after": 1.0}))
    page = browse(tmp_path / "report.html")
    assert texts(page, "#feature-usage td") == ["pause.after", "100.0", ""]

    def shown():
        scores = {name: f_of(cells) for name, cells in table_rows(page, "speakers").items()}
        return page.inner_text("#whose").strip(), page.inner_text("#speakers h2"), scores, " ".join(sentences(page))

    could = TALK.replace("Good", "Could")
    assert shown() == (
        "Transcript of final on asr",
        "Speakers, by final on asr",
        {"Ann": 100, "Bo": 100},
        f"{could} {could}",
    )
    press(page, "c")
    for menu, label in (("Model", "pause"), ("Recording", "two"), ("Condition", "ref")):
        page.get_by_label(menu).select_option(label=label)
    press(page, "Control+z")  # the correction is not in sight, so it stays
    page.reload()
    assert shown() == ("Transcript of pause on ref", "Speakers, by pause on ref", {"Bo": 80}, WORSE)
    for menu, label in (("Model", "final"), ("Recording", "one"), ("Condition", "asr")):
        page.get_by_label(menu).select_option(label=label)
    assert sentences(page)[0] == "could morning everyone."


def test_no_speaker_or_recording_is_left_out(browse, tmp_path):
    size = len(SCRIPT)
    calls = [
        decided(" ".join(SCRIPT), f"call{call}", speakers=[f"{call}-{6 * at // size}" for at in range(size)])
        for call in range(7)
    ]
    write_report(tmp_path / "report.html", Contents("calls", [condition_of("ref", results(calls))], 1))
    page = browse(tmp_path / "report.html")
    assert len(table_rows(page, "speakers")) == 42 and page.locator(".word").count() == 7 * size > 12_000


def test_a_channel_without_words_is_named(report):
    written(decided(), decided(channel="B"), name="reference.tsv")
    page = report(written(decided()), "--reference", "reference.tsv")
    assert "has no words for talk B" in page.inner_text("#models")
