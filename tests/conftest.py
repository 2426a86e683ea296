import io
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, settings

import prosody
from prosody.cli import main
from prosody.transcripts.words import units_from_marks

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests/cases"
CORPORA = Path(os.environ.get("CORPORA", ROOT.parent / "shared/corpora"))
K2_PYTHON = os.environ.get("K2_PYTHON", str(ROOT / "tools/k2/bin/python"))
TALK = (
    "Good morning everyone. Thank you for joining us today. Can you hear me at the back? "
    "We have three things to talk about. I will keep it short."
)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def timed(text, recording="talk", channel="A", pause=0.7):
    """Bare words at an even pace, with a pause after each sentence of the punctuated text."""
    words, start, end, clock = [], [], [], 0.2
    for word in text.split():
        words.append(word.strip(".,?!").lower())
        start.append(round(clock, 2))
        end.append(round(clock := clock + 0.1 + 0.04 * len(words[-1]), 2))
        clock += pause * (word[-1] in ".?!")
    return prosody.Transcript.from_words(words, start, end, recording, channel)


def segmented(text, **options):
    """As `timed`, with the text's own units and display forms."""
    return replace(timed(text, **options), text=text.split(), su=units_from_marks(text.split()))


def ctm_text(transcript):
    rows = zip(transcript.words, transcript.start, transcript.end)
    return "".join(f"{transcript.recording} {transcript.channel} {s:.2f} {e - s:.2f} {w}\n" for w, s, e in rows)


def voice(f0, rate=16000):
    """A buzz whose pitch follows `f0`, given for each sample."""
    phase = 2 * np.pi * np.cumsum(f0) / rate
    return (sum(np.sin(n * phase) / n for n in range(1, 7)) * 0.2 * (f0 > 0)).astype(np.float32)


def speech(transcript, rate=16000, f0=140.0):
    """A buzz during each word, over a faint noise."""
    contour = np.zeros(int((transcript.end[-1] + 0.3) * rate))
    for start, end in zip(transcript.start, transcript.end):
        contour[int(start * rate) : int(end * rate)] = f0
    return voice(contour, rate) + np.random.default_rng(0).normal(0, 3e-4, len(contour)).astype(np.float32)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        header, *lines = (line.split("\t") for line in self.out.splitlines())
        return [dict(zip(header, line)) for line in lines]

    def column(self, name):
        assert self.status == 0, self.err
        return [row[name] for row in self.rows]


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command in a scratch folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def talk(tmp_path):
    """talk.ctm, talk.wav and the punctuated talk.txt."""
    transcript = timed(TALK)
    (tmp_path / "talk.ctm").write_text(ctm_text(transcript))
    (tmp_path / "talk.txt").write_text(TALK)
    soundfile.write(tmp_path / "talk.wav", speech(transcript), 16000)
    return transcript


@pytest.fixture(scope="session")
def en():
    return prosody.load_model()


@pytest.fixture(scope="session")
def en_fast():
    return prosody.load_model("en-fast")


@pytest.fixture(scope="session")
def tab():
    """One tab of the system's Chromium for all tests, since each new one starts a process."""
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        browser.close()


@pytest.fixture
def browse(tab):
    """Open a file in the tab. An error in its script fails the test, and what it stores is removed afterwards."""
    errors = []

    def note(error):
        errors.append(error.stack)

    def open_file(path):
        tab.goto(Path(path).resolve().as_uri())
        return tab

    tab.set_viewport_size({"width": 1000, "height": 700})
    tab.emulate_media(media="screen", color_scheme="light")
    tab.on("pageerror", note)
    yield open_file
    tab.evaluate("location.protocol === 'file:' && localStorage.clear()")
    tab.remove_listener("pageerror", note)
    assert not errors


@pytest.fixture
def report(cli, browse):
    """Run `prosody report` with the fast model, and open the page."""

    def open_report(*arguments):
        result = cli("report", *arguments, "--model", "en-fast", "-o", "report.html")
        assert result.status == 0, result.err
        return browse("report.html")

    return open_report


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    archive = CORPORA / "format_samples.tar.xz"
    if not archive.exists():
        pytest.skip(f"{archive} is not there")
    shutil.unpack_archive(archive, folder := tmp_path_factory.mktemp("samples"))
    return folder / "format_samples"
