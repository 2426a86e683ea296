"""The German recipe's own stages on a small made-up corpus, and its steps' checks."""

import itertools
import re
import subprocess

import numpy as np
import pytest
import yaml
from conftest import ROOT, needs
from recipe_runs import Run

import prosody

# Some end in another, which gives the splitter wrong cuts to learn from.
NOUNS = "Haus Garten Wasser Winter Fenster Zimmer Stadt Wald Boot Baum Feuer Tisch Strand Rand Schwein Wein".split()
PAIRS = list(itertools.permutations(NOUNS, 2))
PATTERNS = ["Hier ist das {}.", "Wir sehen ein {} am {}.", "Wo ist das {}?", "Das {} war schön."]
# Titles that the recipe's hash puts into each part.
TITLES = {"train": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14], "dev": [13, 26, 41], "test": [37, 40, 73]}


def sentence(random):
    def noun():
        first, second = PAIRS[random.integers(len(PAIRS))]
        return first + second.lower() if random.random() < 0.5 else random.choice(NOUNS)

    return random.choice(PATTERNS).format(noun(), noun())


def write_corpus(folder):
    random = np.random.default_rng(0)
    (articles := folder / "german_text/klexikon").mkdir(parents=True)
    for number in itertools.chain(*TITLES.values()):
        (articles / f"{number}.txt").write_text("".join(f"{sentence(random)}\n" for _ in range(60)))
    (folder / "german_compounds").mkdir()
    rows = (f"{first}{second.lower()}\t{first}\t{second}\n" for first, second in PAIRS)
    (folder / "german_compounds/compounds.tsv").write_text("".join(rows))


def write_config(path):
    config = yaml.safe_load((ROOT / "egs/german/conf/default.yaml").read_text())
    config["gmm"]["triphones"] = 0
    config["compounds"] |= {"systems": {"words": {"rule": "none"}, "parts": {"rule": "all"}}, "main": "parts"}
    path.write_text(yaml.safe_dump(config, sort_keys=False))
    return path


def row_of(name, title, markdown):
    table = markdown.partition(f"### {title}")[2]
    return [cell.strip() for cell in re.search(rf"^\| {name} +\|(.*)\|$", table, re.MULTILINE)[1].split("|")]


@needs("gmm-init-mono")
@needs("espeak-ng")
def test_compounds_are_decoded_in_parts_and_put_together_again(tmp_path):
    write_corpus(tmp_path)
    with Run(write_config(tmp_path / "small.yaml")) as run:
        run.must("--corpus-dir", tmp_path, "--nj", 1, "--stop-stage", 1)
        run.must("--stage", 9, "--stop-stage", 9)
        exp = run.folder / "exp"
        assert prosody.load_compounds(exp / "compounds").split(["Gartenhaus"]) == [["Garten", "haus"]]

        compounds = {(first + second).lower() for first, second in PAIRS}
        assert not compounds & set((exp / "systems/parts/words.txt").read_text().split())
        best = prosody.read(run.folder / "data/decoded/asr/cuts.jsonl.gz")
        assert compounds & {word for clip in best for word in clip.words}
        assert compounds & set((exp / "recomposed/words.txt").read_text().split())

        results = (exp / "recomposed/results.md").read_text()
        in_parts, by_word_lm, by_classifier, *_ = row_of("parts", "Word accuracy", results)
        assert float(in_parts) < min(float(by_word_lm), float(by_classifier))
        assert (exp / "recomposed/frame_shift").read_text() == "0.01\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("train_compounds.sh prepared out", "set compounds.gold, or pass --gold"),
        ("train_compounds.sh --gold gold.tsv nowhere out", "stage 0 (prepare) makes it"),
        ("decode_system.sh prepared gmm compounds out", "compounds.systems has no system out"),
        ("decode_system.sh --rule all prepared gmm compounds out", "stage 1 (decode) makes it"),
        ("join_best.sh compounds parts out", "compounds/model.yaml is missing"),
        ("recompose.sh prepared compounds words parts out", "must name one of the systems: words, parts"),
    ],
)
def test_steps_check_their_inputs(tmp_path, call, message):
    (tmp_path / "prepared").mkdir()
    for name in ("ref.jsonl.gz", "split.tsv"):
        (tmp_path / "prepared" / name).touch()
    script, *arguments = call.split()
    done = subprocess.run([ROOT / "local/german" / script, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and message in done.stderr and not (tmp_path / "out").exists()
