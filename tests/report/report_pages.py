"""Making reports, and using them as a reader does."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from conftest import ROOT, TALK, timed

import prosody
from prosody.transcripts.words import units_from_marks

SCRIPT = (ROOT / "egs/demo/corpus/script.txt").read_text().split()


def decided(text=TALK, recording="talk", channel="A", doubts=None, **columns):
    """A system's output with the sentences of this text. `doubts` has probabilities by the words' places."""
    units = units_from_marks(text.split())
    probability = np.where(units > 0, 0.99, 0.01)
    for at, value in (doubts or {}).items():
        probability[at] = value
    return replace(timed(text, recording, channel), su=units, su_prob=probability, text=text.split(), **columns)


def written(*transcripts, name="system.tsv"):
    prosody.write(list(transcripts), name)
    return name


def press(page, keys):
    """Keys apart by spaces. `ArrowRight*3` is pressed three times."""
    for key in keys.split():
        name, _, times = key.partition("*")
        for _ in range(int(times or 1)):
            page.keyboard.press(name)


def type_over(page, text):
    press(page, "r Control+a Backspace")
    page.keyboard.insert_text(text)
    press(page, "Enter")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def sentences(page):
    return [" ".join(text.split()) for text in texts(page, ".sentence p")]


def word(page, text):
    return page.locator(".word").get_by_text(text, exact=True).first


def table_rows(page, panel):
    """Each row's cells, by its name."""
    rows = page.eval_on_selector_all(
        f"#{panel} tbody tr", "rows => rows.map(row => [...row.cells].map(cell => cell.innerText))"
    )
    return {name.splitlines()[0]: cells for name, *cells in rows}


def download(page):
    with page.expect_download() as started:
        press(page, "Control+s")
    started.value.save_as(path := Path(started.value.suggested_filename))
    return path


def saved(page, extension="tsv"):
    page.select_option("#format", extension)
    return download(page)
