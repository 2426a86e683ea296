"""The recipe, run as users run it, on the corpus that docs/new-corpus.md describes."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import time
import uuid

import numpy as np
import pytest
import soundfile
from conftest import ROOT, ctm_text, needs, timed

import prosody

PARAGRAPHS = (ROOT / "egs/demo/corpus/script.txt").read_text().strip().split("\n\n")
QUICK = """
models:
  neural: {encoder: null, layers: 2, keep_layers: 1, window: 32, margin: 4, batch_pieces: 256, epochs: 1, augment: true}
  trees: {bags: 3}
  trees_pause: null
  boosting: {rounds: 50, streams: [classes, pieces]}
  classes: {kind: classes, count: 10}
  pieces: {kind: pieces, count: 100}
"""


class Run:
    def __init__(self, config):
        self.name, self.config = f"test_{uuid.uuid4().hex[:8]}", config
        self.folder = ROOT / "egs" / self.name

    def command(self, *options):
        return [ROOT / "run.sh", "--corpus", self.name, "--config", self.config, *map(str, options)]

    def __call__(self, *options, **how):
        return subprocess.run(self.command(*options), capture_output=True, text=True, **how)

    def must(self, *options):
        done = self(*options)
        assert done.returncode == 0, done.stderr
        return done

    def models(self):
        """Each model's card holds its tuned settings and the checksums of its files."""
        return {
            path.parent.name: path.read_text().replace(self.name, "")
            for path in self.folder.glob("exp/[!.]*/model.yaml")
        }

    def jobs(self):
        return subprocess.run(
            ["pgrep", "-f", f"prosody.recipe.*{self.name}"], capture_output=True, text=True
        ).stdout.split()


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A Kaldi data dir with punctuated text, a CTM with some errors and one call's lattice, in a path with spaces."""
    folder, random = tmp_path_factory.mktemp("recipe") / "my corpus", np.random.default_rng(0)
    (folder / "data").mkdir(parents=True)
    text, segments, ctm = [], [], []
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
    documented = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/new-corpus.md").read_text(), re.DOTALL)[1]
    (folder / "calls.yaml").write_text(documented + QUICK)
    return folder


@pytest.fixture(scope="module")
def start(corpus):
    runs = []

    def new(config=corpus / "calls.yaml"):
        runs.append(Run(config))
        return runs[-1]

    yield new
    for run in runs:
        shutil.rmtree(run.folder, ignore_errors=True)


@pytest.fixture(scope="module")
def finished(start):
    run = start()
    run.output = run.must("--nj", 2)
    return run


def same_so_far(run, finished):
    return len(run.models()) >= 5 and run.models().items() <= finished.models().items()


def test_a_users_corpus_trains_from_a_config_alone(finished, cli, talk):
    assert re.search(r"\| interpolated +\| +\d", finished.output.stdout) and "nothing to do" in finished.output.stderr
    figures = json.loads((finished.folder / "exp/results/results.json").read_text())["asr"]["models"]
    assert figures["interpolated"]["f"] > figures["pause"]["f"]
    for name in ("final", "neural", "hmm", "voting"):
        assert (
            cli("segment", "talk.ctm", "--model", finished.folder / "exp" / name, "--format", "tsv").column("word")
            == talk.words
        )
    assert (finished.folder / "exp/results/report.html").exists()
    assert (finished.folder / "exp/log/trees.1.log").read_text().startswith("# ")


def test_a_rerun_does_only_what_a_change_touches(finished, corpus):
    (corpus / "changed.yaml").write_text((corpus / "calls.yaml").read_text().replace("bags: 3", "bags: 2"))
    before, changed = finished.models(), Run(corpus / "changed.yaml")
    assert finished.must().stderr.count("up to date") == 10
    changed.name, changed.folder = finished.name, finished.folder
    changed.must("--stage", 6, "--stop-stage", 6)
    assert {name for name, card in finished.models().items() if card != before[name]} == {"trees", "maxent"}
    finished.must("--stage", 5, "--stop-stage", 6)
    assert finished.models() == before


def test_missing_inputs_and_bad_settings_name_their_cause(start, corpus):
    assert "stage 0 (prepare) makes it" in start()("--stage", 4).stderr
    (run := start()).must("--stop-stage", 1)
    assert "stage 2 (align) makes it" in run("--stage", 3).stderr
    (corpus / "typo.yaml").write_text("trian_on: [ref]")
    assert "did you mean train_on" in start(corpus / "typo.yaml")().stderr
    (corpus / "absent.yaml").write_text("corpus: {reference: nowhere}")
    failed = start(corpus / "absent.yaml")()
    assert failed.returncode and "nowhere" in failed.stderr and "exp/log/prepare.1.log" in failed.stderr
    missing = subprocess.run(
        [ROOT / "egs/icsi/run.sh", "--corpus-dir", corpus / "nowhere"], capture_output=True, text=True
    )
    assert missing.returncode and "You can get it from https://" in missing.stderr
    assert "unknown option" in run("--stages", 1).stderr


def test_kills_at_random_points_change_nothing(start, finished):
    run, random = start(), np.random.default_rng(0)
    for delay in random.uniform(0.5, 4, 4):
        with subprocess.Popen(
            run.command("--stop-stage", 6, "--nj", 1), stderr=subprocess.DEVNULL, start_new_session=True
        ) as process:
            time.sleep(delay)
            subprocess.run(["pkill", "-KILL", "--session", str(process.pid)])
    run.must("--stop-stage", 6, "--nj", 1)
    assert same_so_far(run, finished) and not list(run.folder.rglob("*.partial"))


def test_a_full_disk_leaves_no_half_result(start, finished):
    run = start()
    for size in (3000, 30_000):  # writes past this size fail, as they do on a full disk
        assert run(
            "--stop-stage", 6, preexec_fn=lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        ).returncode
    run.must("--stop-stage", 6)
    assert same_so_far(run, finished)


def test_two_runs_in_one_folder_do_not_disturb_each_other(start, finished):
    run = start()
    with subprocess.Popen(run.command("--stop-stage", 6, "--nj", 3), stderr=subprocess.DEVNULL) as other:
        run.must("--stop-stage", 6, "--nj", 1)
    assert other.returncode == 0 and same_so_far(run, finished)


def test_an_interrupt_leaves_no_jobs_behind(start):
    run = start()
    with subprocess.Popen(run.command(), stderr=subprocess.DEVNULL, start_new_session=True) as process:
        while process.poll() is None and not (run.folder / "exp/log/trees.1.log").exists():
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode and not run.jobs()


def test_the_runner_passes_arguments_as_they_are(tmp_path):
    command = [
        "run.py",
        "JOB=1:2",
        tmp_path / "a.JOB.log",
        "sh",
        "-c",
        'echo "$1"; test JOB = 1',
        "sh",
        "a b; $(touch ran)",
    ]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1 and f"1 of 2 jobs failed; see {tmp_path}/a.2.log" in done.stderr
    assert "\na b; $(touch ran)\n" in (tmp_path / "a.1.log").read_text() and not (tmp_path / "ran").exists()


@needs("slurmctld")
@pytest.mark.skipif(os.geteuid() != 0, reason="starting Slurm needs root")
def test_slurm_gives_the_same_models(start, finished):
    run = start()
    done = subprocess.run(
        [
            ROOT / "tests/with_slurm.sh",
            *run.command("--stop-stage", 6, "--nj", 2, "--cmd", "slurm.py --mem 1G --num-threads 1"),
        ],
        capture_output=True,
        text=True,
    )
    if done.returncode == 77:
        pytest.skip("no network namespace could be made for Slurm")
    assert done.returncode == 0, done.stderr
    assert same_so_far(run, finished) and "as Slurm job" in (run.folder / "exp/log/trees.2.log").read_text()


@needs("slurmctld")
@pytest.mark.skipif(os.geteuid() != 0, reason="starting Slurm needs root")
def test_slurms_own_messages_reach_the_log(tmp_path):
    command = ["slurm.py", "--mem", "100M", tmp_path / "50%.log", "sh", "-c", "scancel $SLURM_JOB_ID; sleep 60"]
    done = subprocess.run([ROOT / "tests/with_slurm.sh", *command], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("no network namespace could be made for Slurm")
    assert done.returncode and "CANCELLED" in done.stderr and "CANCELLED" in (tmp_path / "50%.log").read_text()


def test_the_demo_decodes_aligns_and_segments_lattices(start, corpus, cli):
    """Three short talks of the demo, through every stage."""
    folder = corpus / "demo"
    folder.mkdir()
    (folder / "script.txt").write_text("\n\n".join(PARAGRAPHS[-3:]))
    for number in (1, 2, 3):
        shutil.copy(ROOT / f"egs/demo/corpus/talk{number + 9}.opus", folder / f"talk{number:02}.opus")
    settings = "corpus: {prepare: prepare_demo.py, folders: [demo], dir: demo}\n"
    settings += "split: {dev: [talk02], test: [talk03]}\nrecognisers: {asr: pocketsphinx}\n"
    (corpus / "demo.yaml").write_text(
        settings
        + QUICK.replace("  trees_pause: null", "  neural: null\n  combined: null").replace("  neural: {", "  # {")
    )
    run = start(corpus / "demo.yaml")
    assert "Lattices with sentence units" in run.must().stdout
    figures = json.loads((run.folder / "exp/results/results.json").read_text())["asr"]["against_reference"]
    assert (
        figures["lattices"]["wer"] == pytest.approx(figures["1-best, interpolated"]["wer"], abs=2.5)  # two words
        and figures["lattices"]["wer"] < 30
    )
    (reference,) = prosody.read(run.folder / "data/aligned/0001/ref.jsonl.gz")[:1]
    assert (np.diff(reference.start) > 0).all() and len(reference.phones.symbols) > 2 * len(reference)


@needs("gmm-init-mono")
@needs("espeak-ng")
def test_the_letter_aligner_finds_known_word_times(tmp_path):
    from prosody.recognisers import kaldi
    from prosody.transcripts.transcript import AudioSource

    random, sounds = np.random.default_rng(0), {}
    for word in ["máma", "mele", "maso", "táta", "sedí", "doma", "voda", "teče", "lesem", "kolo"]:
        subprocess.run(["espeak-ng", "-v", "cs", "-z", "-w", tmp_path / "word.wav", word], check=True)
        samples, rate = soundfile.read(tmp_path / "word.wav")
        sounds[word] = samples[np.flatnonzero(np.abs(samples) > 0.01)[0] : np.flatnonzero(np.abs(samples) > 0.01)[-1]]
    clips, starts = [], []
    for number in range(40):
        words = random.choice(list(sounds), 5).tolist()
        parts = [part for word in words for part in (np.zeros(int(rate * random.choice([0, 0.3]))), sounds[word])]
        samples = np.concatenate([*parts, np.zeros(rate // 4)])
        soundfile.write(tmp_path / f"{number}.wav", samples + random.normal(0, 1e-3, len(samples)), rate)
        clips.append(
            prosody.Transcript.from_words(
                words, recording=str(number), audio=AudioSource(str(tmp_path / f"{number}.wav"))
            )
        )
        starts += (np.cumsum(list(map(len, parts)))[::2] / rate).tolist()
    (tmp_path / "gmm").mkdir()
    kaldi.train(clips, [], 0, tmp_path / "gmm")
    found = np.concatenate([clip.start for clip in kaldi.align(clips, tmp_path / "gmm")])
    assert np.median(np.abs(found - starts)) < 0.04


def test_a_tobi_corpus_trains_detectors_that_annotate_can_use(start, samples, cli):
    run = start(ROOT / "egs/accents/conf/tobi.yaml")
    assert "Pitch accent types" in run.must("--corpus-dir", samples / "tobi").stdout
    clip = samples / "tobi/msajc003"
    marks = cli(
        "annotate",
        clip.with_suffix(".TextGrid"),
        "--audio",
        clip.with_suffix(".wav"),
        "--events",
        run.folder / "exp/final",
    )
    assert marks.status == 0, marks.err
    assert [row["word"] for row in marks.rows if row["accent"] == "1"] == [
        "amongst",
        "friends",
        "considered",
        "beautiful",
    ]
