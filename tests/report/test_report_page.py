"""The page as a document: its text, its drawings, and its size."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import TALK
from report_pages import SCRIPT, decided, press, saved, sentences, texts, type_over, word, written

HOSTILE = '</script><img/src=x/onerror=document.title="owned">'
THREE_HOURS = 30_000  # words
HAS_ENERGY_BELOW = """words => words.map((word) => {
  const shape = word.closest(".words").querySelector(".loudness");
  const { left, width, bottom } = word.getBoundingClientRect();
  const point = new DOMPoint(left + width / 2, bottom + 30);
  return shape.isPointInFill(point.matrixTransform(shape.getScreenCTM().inverse()));
})"""
ENDING = "The purple heron has landed."


def test_the_page_is_self_contained_and_words_stay_data(cli, talk):
    Path("talk.ctm").write_text(Path("talk.ctm").read_text().replace("joining", HOSTILE))
    page = cli("report", "talk.ctm", "--audio", "talk.wav").out
    assert page.count("</script>") == 3 and "<img" not in page and not re.search(r"(src|href)=\"http", page)


def test_words_and_names_are_shown_as_text(report):
    given = written(decided(f"We {HOSTILE} left.", HOSTILE, speakers=[HOSTILE] * 3))
    page = report(given, "--reference", given)
    type_over(page, HOSTILE)
    page.reload()
    assert sentences(page) == [f"{HOSTILE} {HOSTILE} left."] and not page.locator("img").count()


def test_an_input_without_words_gives_a_page_that_says_so(report):
    Path("empty.ctm").touch()
    page = report("empty.ctm")
    press(page, ". n Control+z")
    assert "has no words" in page.inner_text("#legend")


def test_contours_lie_under_their_words(report, talk):
    page = report(written(decided()), "--audio", "talk.wav", "--reference", "talk.txt")
    page.wait_for_selector(".contour", state="attached")
    for sentence in page.locator(".sentence").all():
        first, contour = (sentence.locator(part).first.bounding_box() for part in (".word", ".contour"))
        assert contour["x"] == pytest.approx(first["x"], abs=8) and contour["width"] > 100
    assert all(page.eval_on_selector_all(".word", HAS_ENERGY_BELOW))


def test_accents_are_marked(report, talk):
    page = report("talk.ctm", "--audio", "talk.wav", "--annotate")
    assert "nuclear accent" in page.inner_text("#legend") and texts(page, ".word.accent")


def test_channels_are_in_time_order_also_after_a_correction(report):
    first, second = decided("Can you hear me at the back? Good."), decided("Yes. We can.", channel="B")
    second = replace(second, start=np.array([0.5, 2.2, 2.4]), end=np.array([0.6, 2.3, 2.5]))
    page = report(written(first, second))
    assert sentences(page) == ["Can you hear me at the back?", "Yes.", "We can.", "Good."]
    press(page, "ArrowRight*3 ?")
    assert sentences(page) == ["Can you hear me?", "Yes.", "At the back?", "We can.", "Good."]
    assert [label[-1] for label in texts(page, ".when")] == list("ABABA")


def test_the_bar_has_a_scale_and_stays_with_its_word_before_a_pause(report):
    given = decided("We waited and left.", doubts={1: 0.25})
    late = np.array([0, 0, 2, 2])
    page = report(written(replace(given, start=given.start + late, end=given.end + late)))
    own, following = (word(page, text).bounding_box() for text in ("waited", "and"))
    track, bar, tick = (page.locator(f"main .{part}").first.bounding_box() for part in ("track", "bar", "threshold"))
    assert own["x"] < bar["x"] < own["x"] + own["width"] < following["x"] - 40
    assert bar["height"] / track["height"] == pytest.approx(0.25, abs=0.01)
    threshold = float(re.search(r"threshold, ([\d.]+)", page.inner_text("#legend"))[1])
    assert 1 - (tick["y"] + tick["height"] / 2 - track["y"]) / track["height"] == pytest.approx(threshold, abs=0.02)


def test_a_narrow_window_cuts_nothing_off(report, talk):
    given = written(decided(TALK.replace("short", "short" * 30)), name=f"{'long' * 20}.tsv")
    page = report(given, "--reference", "talk.txt")
    page.set_viewport_size({"width": 320, "height": 600})
    page.reload()
    press(page, "End")
    edges = "[...document.querySelectorAll('.word, #toolbar button')].map(own => own.getBoundingClientRect().right)"
    assert max(page.evaluate(edges)) <= 320 and page.evaluate("document.documentElement.scrollWidth") <= 320
    last = page.locator(".words").last
    frame, track = last.bounding_box(), last.locator(".track").bounding_box()
    assert track["y"] + track["height"] <= frame["y"] + frame["height"]


def test_the_page_follows_the_systems_theme(report):
    page = report(written(decided()))

    def lightness(part):
        return np.mean(list(map(int, re.findall(r"\d+", page.evaluate(f"getComputedStyle(document.body).{part}")))))

    assert lightness("color") < 60 and lightness("backgroundColor") > 200
    page.emulate_media(color_scheme="dark")
    assert lightness("color") > 200 and lightness("backgroundColor") < 60


def test_sentences_out_of_sight_are_found_copied_and_printed(report):
    text = " ".join([*SCRIPT, ENDING])
    page = report(
        written(decided(text)), "--reference", written(decided(text.replace("heron", "heron.")), name="r.tsv")
    )
    is_rendered = "[...document.querySelectorAll('.word')].at(-1).checkVisibility({contentVisibilityAuto: true})"
    assert not page.evaluate(is_rendered)
    page.emulate_media(media="print")
    page.wait_for_function(f"() => {is_rendered}")  # the print styles apply from the next frame
    assert not page.is_visible("#toolbar")
    page.emulate_media(media="screen")
    page.reload()
    page.context.grant_permissions(["clipboard-read"])
    press(page, "Control+a Control+c")
    assert text in " ".join(
        re.sub(r"talk no audio was given", "", page.evaluate("navigator.clipboard.readText()")).split()
    )
    page.reload()
    assert page.evaluate("find('purple heron has')")
    press(page, "e")
    assert texts(page, ".word.edit") == ["purple", "heron", "has"]


def test_three_hours_are_quick_to_open_and_to_correct(report):
    page = report(written(decided(" ".join([*np.resize(SCRIPT, THREE_HOURS), ENDING]))))
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def processor_seconds():
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.reload()
    opened = processor_seconds()
    press(page, "End ArrowLeft*2")
    moved = processor_seconds()
    press(page, ".*9")
    each_edit = (processor_seconds() - moved) / 9
    assert sentences(page)[-2].endswith("purple heron.") and 0 < opened < 2 and each_edit < 0.1
    assert 0 < page.locator(".cursor").bounding_box()["y"] < 700 and page.locator("main svg").count() < 200


def test_a_very_long_sentence_is_shown_in_parts_and_saved_whole(report):
    text = "We" + " go on" * 400 + "."
    page = report(written(decided(text)))
    press(page, "ArrowDown ,")
    assert [len(part.split()) for part in sentences(page)] == [300, 300, 201]
    assert saved(page, "txt").read_text().replace(",", "", 1) == f"{text}\n"
