"""Scratch recipes, and the corpus that docs/new-corpus.md describes."""

import re
import shutil
import subprocess
import uuid

import numpy as np
from conftest import ROOT, ctm_text, timed

import prosody

PARAGRAPHS = (ROOT / "egs/demo/corpus/script.txt").read_text().strip().split("\n\n")
DEFAULT_MODELS = "pause hmm_words trees_pause trees hmm maxent boosting voting interpolated neural combined".split()
TINY_NETWORK = "{encoder: null, layers: 2, keep_layers: 1, window: 32, margin: 4, batch_pieces: 256, epochs: 1}"


def only(**models):
    """A config's models, without the other default ones."""
    return "models:\n" + "".join(
        f"  {name}: {value}\n" for name, value in (dict.fromkeys(DEFAULT_MODELS, "null") | models).items()
    )


def documented(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def write_calls(folder):
    """A Kaldi data dir with punctuated text, and a CTM with some errors."""
    (folder / "data").mkdir(parents=True)
    random, text, segments, ctm = np.random.default_rng(0), [], [], []
    for number, paragraph in enumerate(PARAGRAPHS, 1):
        words, shown = timed(paragraph, f"call{number:02}", pause=0.3), paragraph.split()
        delay = np.cumsum(random.exponential(0.4, len(words)) * (random.random(len(words)) < 0.3)).round(2)
        heard = [word if random.random() > 0.05 else "uh" for word in words.words]
        ctm.append(
            ctm_text(prosody.Transcript.from_words(heard, words.start + delay, words.end + delay, words.recording))
        )
        for first in range(0, len(words), 25):
            text.append(f"{words.recording}-{first:04} {' '.join(shown[first : first + 25])}\n")
            segments.append(f"{words.recording}-{first:04} {words.recording} {first} {first + 25}\n")
    for name, lines in (("data/text", text), ("data/segments", segments), ("decode.ctm", ctm)):
        (folder / name).write_text("".join(lines))
    return folder


class Run:
    """A recipe under a new name, which is removed when the `with` ends."""

    def __init__(self, config=None):
        self.name, self.config = f"test_{uuid.uuid4().hex[:8]}", config
        self.folder = ROOT / "egs" / self.name

    def __enter__(self):
        return self

    def __exit__(self, *_):
        shutil.rmtree(self.folder, ignore_errors=True)

    def command(self, *options):
        config = ["--config", self.config] if self.config else []
        return [ROOT / "run.sh", "--corpus", self.name, *config, *map(str, options)]

    def __call__(self, *options, **how):
        return subprocess.run(self.command(*options), capture_output=True, text=True, **how)

    def must(self, *options, **how):
        done = self(*options, **how)
        assert done.returncode == 0, done.stderr
        return done

    def made(self, *options):
        """The names of the folders that a run makes."""
        return re.findall(r"making .*/(.*)", self.must(*options).stderr)

    def step(self, script, *arguments):
        command = [ROOT / "steps" / script, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, cwd=self.folder)

    def models(self):
        """Each model's card holds what it learned and the checksums of its files."""
        cards = self.folder.glob("exp/[!.]*/model.yaml")
        return {path.parent.name: path.read_text().replace(self.name, "") for path in cards}

    def jobs(self):
        return subprocess.run(["pgrep", "-f", f"prosody.recipe.*{self.name}"], capture_output=True).stdout.split()
