"""The recipe and its steps, run as users run them."""

import gzip
import json
import shutil
import subprocess

import lhotse
import pytest
import yaml
from conftest import ROOT
from recipe_runs import TINY_NETWORK, Run, documented, write_calls

QUICK = f"""
models:
  neural: {TINY_NETWORK.replace("}", ", augment: true}")}
  trees: {{bags: 3}}
  trees_pause: null
  boosting: {{rounds: 50, streams: [classes]}}
  classes: {{kind: classes, count: 10}}
"""
STEPS = [path for path in sorted(ROOT.glob("[sl]*/**/*.sh")) if "/python.sh" in path.read_text()]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = write_calls(tmp_path_factory.mktemp("recipe") / "my corpus")
    (folder / "calls.yaml").write_text(documented("new-corpus.md", "yaml")[0] + QUICK)
    return folder


@pytest.fixture(scope="module")
def finished(corpus):
    with Run(corpus / "calls.yaml") as run:
        run.output = run.must("--nj", 2)
        yield run


@pytest.fixture
def again(finished):
    """The finished recipe, put back afterwards."""
    kept = shutil.copytree(finished.folder, finished.config.with_name("kept"))
    yield finished
    shutil.rmtree(finished.folder)
    shutil.move(kept, finished.folder)


def test_a_users_corpus_trains_from_a_config_alone(finished, cli, talk):
    assert "| interpolated" in finished.output.stdout and "nothing to do" in finished.output.stderr
    figures = json.loads((finished.folder / "exp/results/results.json").read_text())["asr"]
    assert figures["models"]["interpolated"]["f"] > figures["models"]["pause"]["f"]
    assert 2 < figures["against_reference"]["1-best, final"]["wer"] < 9
    for name in ("final", "neural", "hmm", "voting"):
        result = cli("segment", "talk.ctm", "--model", finished.folder / "exp" / name, "--format", "tsv")
        assert result.column("word") == talk.words
    assert (finished.folder / "exp/results/report.html").exists()
    assert "steps/train_trees.sh" in (finished.folder / "exp/log/train_trees.trees.1.log").read_text().splitlines()[0]


def test_the_stages_hand_on_lhotse_manifests(finished):
    inputs = lhotse.load_manifest(finished.folder / "data/aligned/ref/inputs.jsonl.gz")
    labels = lhotse.load_manifest(finished.folder / "data/aligned/ref/labels.jsonl.gz")
    lhotse.validate(inputs)
    assert isinstance(inputs, lhotse.CutSet) and isinstance(labels, lhotse.SupervisionSet) and len(inputs) == 12
    words = [item.symbol for item in inputs[0].supervisions[0].alignment["word"]]
    assert words == [shown.strip(".,?!").lower() for shown in labels[inputs[0].id].shown]


def test_a_plain_run_resumes_and_a_stage_is_redone(again):
    before = again.models()
    assert again.made() == []
    assert set(again.made("--stage", 4, "--stop-stage", 4)) == {"hmm_words", "classes"}
    assert again.models() == before


def test_changed_settings_redo_only_what_they_touch(again, corpus):
    (corpus / "changed.yaml").write_text(again.config.read_text().replace("bags: 3", "bags: 2"))
    assert again.made("--config", corpus / "changed.yaml", "--stop-stage", 6) == ["trees", "hmm", "maxent"]


def test_a_folder_made_by_hand_is_used_and_never_lost(again):
    assert again.step("train_lm.sh", "--set", "order=2", "data/train", "exp/lm").returncode == 0
    shutil.rmtree(again.folder / "exp/hmm_words")
    (again.folder / "exp/lm").rename(again.folder / "exp/hmm_words")
    assert again.made("--stop-stage", 5) == ["hmm"]
    assert yaml.safe_load(again.models()["hmm"])["parts"]["lm"]["settings"]["order"] == 2
    again.must("--stage", 4, "--stop-stage", 4)
    assert "order: 3" in again.models()["hmm_words"]
    assert "order: 2" in (again.folder / "exp/.backup/hmm_words.1/model.yaml").read_text()


def test_edited_labels_are_used(again):
    path = again.folder / "data/aligned/ref/labels.jsonl.gz"
    records = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    records[0]["custom"]["su"][0] = 1
    path.write_bytes(edited := gzip.compress("".join(json.dumps(record) + "\n" for record in records).encode()))
    before = again.models()["hmm_words"]
    assert "hmm_words" in again.made("--stop-stage", 4)
    assert path.read_bytes() == edited and again.models()["hmm_words"] != before


def test_a_step_replaces_neither_its_inputs_nor_a_users_files(again):
    assert "would replace the input" in again.step("train_lm.sh", "data/train", "data").stderr
    (again.folder / "notes").mkdir()
    (again.folder / "notes/mine.txt").write_text("mine")
    assert "no step wrote" in again.step("train_lm.sh", "data/train", "notes").stderr
    assert "development data" in again.step("train_trees.sh", "data/train", "exp/new").stderr
    assert "did you mean order" in again.step("train_lm.sh", "--set", "ordre=2", "data/train", "exp/new").stderr
    assert (again.folder / "notes/mine.txt").read_text() == "mine" and not (again.folder / "exp/new").exists()


@pytest.mark.parametrize("script", STEPS, ids=lambda path: str(path.relative_to(ROOT)))
def test_each_step_has_help_with_an_example(script):
    shown = subprocess.run([script, "--help"], capture_output=True, text=True, check=True).stdout
    assert shown.startswith(f"usage: {script.name}") and f"{script.relative_to(ROOT)} " in shown


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("trian_on: [ref]", "did you mean train_on"),
        ("models: {trees: {bags: many}}", "models.trees: bags is wrong"),
        ("models: {trees: {bgas: 2}}", "did you mean bags"),
        ("models: {hmm: {text: hmm}}", "uses itself"),
        ("split: {folds: -1}", "split.folds is wrong"),
        ("train_on: [ref+loud]", "names no data set"),
        ("corpus: {reference: nowhere}", "nowhere"),
        ("corpus: [", "line 2"),
    ],
)
def test_bad_settings_name_their_cause(tmp_path, settings, message):
    (tmp_path / "bad.yaml").write_text(settings + "\n")
    with Run(tmp_path / "bad.yaml") as run:
        failed = run()
    assert failed.returncode and message in failed.stderr and "Traceback" not in failed.stderr


def test_missing_inputs_name_the_stage_that_makes_them(again, corpus):
    shutil.rmtree(again.folder / "data/aligned")
    assert "stage 2 (align) makes it" in again("--stage", 3).stderr
    assert "unknown option" in again("--stages", 1).stderr
    with Run(again.config) as fresh:
        assert "stage 0 (prepare) makes it" in fresh("--stage", 4).stderr
    with Run(ROOT / "egs/ami/conf/default.yaml") as fresh:
        assert "You can get it from https://" in fresh("--corpus-dir", corpus / "nowhere").stderr
