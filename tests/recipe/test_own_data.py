"""Corpora that lack something, users' own stages, and the demo's whole chain."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from conftest import ROOT
from recipe_runs import PARAGRAPHS, TINY_NETWORK, Run, documented, only, write_calls

from prosody.recipe.config import load_config
from prosody.recipe.cuts import read_cuts
from prosody.recipe.datasets import DataFolder
from prosody.recipe.layout import prepared_cuts
from prosody.recipe.lineup import Lineup
from prosody.recipe.prepare import from_config


def test_text_alone_runs_without_the_models_that_need_times(tmp_path):
    (tmp_path / "talks.txt").write_text("\n".join(PARAGRAPHS))
    (tmp_path / "quick.yaml").write_text(f"models: {{neural: {TINY_NETWORK}, boosting: {{rounds: 20}}}}")
    with Run(tmp_path / "quick.yaml") as run:
        said = run.must("--corpus-dir", tmp_path / "talks.txt").stderr
        assert set(run.models()) == {
            "hmm_words",
            "maxent",
            "boosting",
            "voting",
            "interpolated",
            "neural",
            "combined",
            "final",
        }
        assert "trees is left out: the data has no word times" in said and "hmm is left out: it needs trees" in said
        (tmp_path / "heard.yaml").write_text(
            "models: {trees: {features: [pitch]}, pair: {kind: product, members: [trees, maxent]}}"
        )
        (run.folder / "data/aligned/ref/about.yaml").write_text("has_times: true")
        lineup = Lineup(load_config([tmp_path / "heard.yaml"]), DataFolder(run.folder / "data/train"))
        assert lineup.left_out == {"trees": "the data has no audio", "hmm": "it needs trees", "pair": "it needs trees"}


@pytest.mark.parametrize("layout", ["files", "sentences"])
def test_a_folder_of_texts_and_a_data_dir_of_single_sentences(tmp_path, layout):
    if layout == "files":
        for number, paragraph in enumerate(PARAGRAPHS):
            (tmp_path / f"{number}.txt").write_text(paragraph)
    else:
        sentences = " ".join(PARAGRAPHS).replace("? ", ". ").replace("! ", ". ").split(". ")
        (tmp_path / "text").write_text("".join(f"u{number:03} {text}.\n" for number, text in enumerate(sentences)))
    reference = from_config(tmp_path, load_config().corpus, has_split=False).reference
    assert len(reference) >= 12 and all(passage.boundaries[:-1].any() for passage in reference)
    assert sum(map(len, reference)) == len(" ".join(PARAGRAPHS).split())


def test_the_manuals_own_stage(tmp_path):
    """`my-recogniser` is played by a script that prints a recording's lines of a ready CTM."""
    write_calls(tmp_path)
    script, stages, *_ = documented("own-stages.md", "sh")
    files = {
        "my_decode.sh": script,
        "my_stages.sh": stages,
        "calls.yaml": documented("own-stages.md", "yaml")[0] + only(hmm_words="{}"),
        "bin/my-recogniser": f'#!/bin/sh\ngrep "^$(basename "$1" .wav) " "{tmp_path}/decode.ctm"\n',
        **{f"audio/call{number:02}.wav": "" for number in range(1, 13)},
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    with Run(tmp_path / "calls.yaml") as run:
        done = run.must(env=os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
        assert "stage 1, decode with my recogniser" in done.stderr and "### mine: " in done.stdout
        assert read_cuts(run.folder / "data/aligned/ref/inputs.jsonl.gz")[0].has_times


def test_a_users_hypotheses_join_a_scripts_corpus(tmp_path):
    (tmp_path / "mine.ctm").write_text("talk01 1 0.5 0.3 hello\n")
    (tmp_path / "mine.yaml").write_text("corpus: {hypotheses: {mine: mine.ctm}}")
    configs = "--config", ROOT / "egs/demo/conf/default.yaml", "--config", tmp_path / "mine.yaml"
    subprocess.run([ROOT / "steps/prepare.sh", *configs, tmp_path / "data/prepared"], check=True)
    assert read_cuts(prepared_cuts(tmp_path / "data/prepared", "mine"))[0].words == ["hello"]


def test_the_demo_decodes_aligns_and_segments_lattices(tmp_path):
    """Three short talks of the demo, through every stage."""
    (folder := tmp_path / "demo").mkdir()
    (folder / "script.txt").write_text("\n\n".join(PARAGRAPHS[-3:]))
    for number in (1, 2, 3):
        shutil.copy(ROOT / f"egs/demo/corpus/talk{number + 9}.opus", folder / f"talk{number:02}.opus")
    settings = "corpus: {prepare: prepare_demo.py, folders: [demo], dir: demo}\nlattices: {model: hmm}\n"
    settings += "split: {dev: [talk02], test: [talk03]}\nrecognisers: {asr: pocketsphinx}\n"
    (tmp_path / "demo.yaml").write_text(settings + only(hmm_words="{}", trees="{bags: 3}", hmm="{}"))
    with Run(tmp_path / "demo.yaml") as run:
        assert "Lattices with sentence units" in run.must("--nj", 1).stdout
        figures = json.loads((run.folder / "exp/results/results.json").read_text())["asr"]["against_reference"]
        reference = read_cuts(run.folder / "data/aligned/ref/inputs.jsonl.gz")[0]
    assert figures["lattices"]["wer"] == pytest.approx(figures["1-best, hmm"]["wer"], abs=2.5)  # two words
    assert figures["lattices"]["wer"] < 30
    assert (np.diff(reference.start) > 0).all() and len(reference.phones.symbols) > 2 * len(reference)
