"""Run the benchmarks and write docs/speed.md. Sections that are not named keep their text."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import inputs
from inputs import GERMAN, ROOT

from prosody.scoring.tables import table

FOLDER, PAGE = ROOT / "tools/benchmark", ROOT / "docs/speed.md"
STAGES = re.findall(r'^define_stage \d+ "?(.+?)"? \w+$', (ROOT / "steps/stages.sh").read_text(), re.MULTILINE)
LATTICES = "lattices_SIZE.ark out.ark --words lattices.words --words-out out.words"
COMMANDS = {
    "segment": ("segment words_SIZE.ctm", "segment"),
    "segment, en-fast": ("segment words_SIZE.ctm --model en-fast", "segment_fast"),
    "segment, with audio": ("segment speech_SIZE.ctm --audio speech_SIZE.wav", "segment_audio"),
    "segment, streaming": ("segment stream_SIZE.ctm --stream", "stream"),
    "score": ("score reference_SIZE.rttm hypothesis_SIZE.rttm", "score"),
    "pitch": ("pitch speech_SIZE.wav", "pitch"),
    "features": ("features speech_SIZE.jsonl", "features"),
    "lattice segment": (f"lattice segment {LATTICES} --model {shlex.quote(str(GERMAN / 'hmm_words'))}", "lattices"),
    "lattice convert": (f"lattice convert {LATTICES} --format kaldi-text", None),
    "lattice best-path": ("lattice best-path lattices_SIZE.ark --words lattices.words", None),
    "lattice recompose": ("lattice recompose " + LATTICES.replace("lattices", "components"), None),
    "compound split": ("compound split nouns_SIZE.txt", "split"),
    "compound join": ("compound join parts_SIZE.txt", "join"),
    "annotate": ("annotate speech_SIZE.ctm --audio speech_SIZE.wav", "annotate"),
    "intonation": ("intonation speech_SIZE.wav", "intonation"),
    "report": ("report speech_SIZE.ctm --audio speech_SIZE.wav", None),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    wall: float = 0.0

    def __str__(self):
        return f"{self.seconds:.{2 if self.seconds > 0.1 else 4}f} s, {self.megabytes:.0f} MB"


def measure(command, folder=FOLDER):
    """CPU time with that of child processes, and the largest process' peak memory, from GNU time."""
    print(command, file=sys.stderr, flush=True)
    began, timer = time.monotonic(), [shutil.which("time"), "-o", FOLDER / "cost", "-f", "%U %S %M"]
    done = subprocess.run(
        [*timer, "sh", "-c", command],
        cwd=folder,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(ROOT / "tools/peers")},
    )
    assert done.returncode == 0, done.stderr.decode()
    user, system, kilobytes = map(float, (FOLDER / "cost").read_text().split())
    return Cost(user + system, kilobytes / 1024, time.monotonic() - began), done.stdout


@cache
def command(text, size="long"):
    first = measure(line := text.replace("SIZE", size) + " > /dev/null")[0]
    return min(first, measure(line)[0]) if first.seconds < 15 else first  # the first may have compiled kernels


@cache
def call(name, size="long"):
    cost, printed = measure(f"python {shlex.quote(str(Path(__file__).with_name('calls.py')))} {name} {size}")
    return Cost(float(printed.split()[-1]), cost.megabytes)


def ours(name, size="long"):
    return command("prosody " + COMMANDS[name][0], size)


def peers():
    lmplz = "lmplz -o 3 -S 1G --text text_SIZE.txt --arpa theirs.arpa --skip_symbols"
    pairs = [
        ("Pitch and energy", call("pitch"), "pysptk's RAPT", call("rapt")),
        ("Pitch and energy", call("pitch"), "Praat", call("praat")),
        (
            "Pitch and energy, as commands",
            ours("pitch"),
            "Kaldi's pitch",
            command("echo a speech_SIZE.wav | compute-kaldi-pitch-feats scp:- ark:-"),
        ),
        ("All features, from WAV and alignments", call("features"), "RAPT's F0 alone", call("rapt")),
        ("Segmenting with `en`", call("segment"), "MiniLM-L6 in torch", call("encoder")),
        ("Segmenting with `en`", call("segment"), "the same in bfloat16", call("encoder_bfloat16")),
        ("Segmenting with `en-fast`", call("segment_fast"), "MiniLM-L6 in torch", call("encoder")),
        (
            "A short CTM, from a cold start",
            ours("segment", "short"),
            "`import torch`",
            command("python -c 'import torch'"),
        ),
        (
            "Units in lattices, as commands",
            ours("lattice segment"),
            "lattice-lmrescore",
            command("lattice-lmrescore ark:lattices_SIZE.ark G.fst ark:out.ark"),
        ),
        (
            "Scoring, as commands",
            ours("score", "openings"),
            "sctk md-eval",
            command("sctk md-eval -W -w -r reference_SIZE.rttm -s hypothesis_SIZE.rttm", "openings"),
        ),
        ("Splitting compounds", call("split"), "CharSplit", call("charsplit")),
        ("Trigram estimation, text to ARPA", call("estimate"), "lmplz", command(lmplz)),
        *(
            (f"Detecting {name}", call(name), "Praat's pitch alone", call("praat"))
            for name in ("accents", "phrases", "focus", "intonation")
        ),
    ]
    rows = [(job, own, peer, theirs, f"{theirs.seconds / own.seconds:.1f}") for job, own, peer, theirs in pairs]
    return table(("job", "prosody", "peer", "its cost", "times as fast"), rows)


def accuracy():
    import pitch_accuracy

    return table(("speech", *pitch_accuracy.TRACKERS), list(pitch_accuracy.rows()))


def commands():
    rows = [
        (name, *(cost for size in ("short", "long") for cost in (ours(name, size), call(api, size) if api else "")))
        for name, (_, api) in COMMANDS.items()
    ]
    return table(("job", "command, short", "API, short", "command, long", "API, long"), rows)


def scale():
    fast = "prosody segment words_SIZE.ctm --model en-fast --format tsv"
    audio = "prosody segment SIZE.ctm --audio SIZE.wav"
    pairs = {
        "`en-fast`: the long CTM, and ten times it": (command(fast), command(fast, "tenfold")),
        "`en` with audio: one hour, and ten, as one recording": (command(audio, "hour"), command(audio, "ten_hours")),
    }
    rows = [
        (name, one, ten, ten.seconds / one.seconds, ten.megabytes / one.megabytes) for name, (one, ten) in pairs.items()
    ]
    alone, both = (
        measure(" & ".join(["prosody segment words_long.ctm > /dev/null"] * count) + "; wait")[0].wall
        for count in (1, 2)
    )
    hours = {
        name: float(Path(FOLDER, f"{name}.ctm").read_text().splitlines()[-1].split()[2]) / 3600
        for name in ("ten_hours",)
    }
    per_hour = {
        "`en`, with audio": command(audio, "ten_hours").seconds / hours["ten_hours"],
        "`en`, words and times": command("prosody segment ten_hours.ctm").seconds / hours["ten_hours"],
        "`en-fast`, words and times": command("prosody segment ten_hours.ctm --model en-fast").seconds
        / hours["ten_hours"],
    }
    return (
        table(("input", "once", "ten times", "time ratio", "memory ratio"), rows)
        + f"\n10,000 recordings of nine words each take {command('prosody segment clips.ctm')} with `en`. "
        + f"Two jobs at once do {2 * alone / both:.2f} times the work of one.\n\n"
        + "From the ten-hour recording, 100,000 hours of such speech would cost:\n\n"
        + table(
            ("model", "CPU seconds for an hour", "core-hours in all"),
            [(name, seconds, round(seconds * 1e5 / 3600)) for name, seconds in per_hour.items()],
        )
    )


def stages():
    columns = {}
    (FOLDER / "no_neural.yaml").write_text(
        (ROOT / "egs/ami/conf/default.yaml").read_text().replace("{layers: 4, epochs: 1}", "null\n  combined: null")
    )
    for name, config in (("demo", ROOT / "egs/demo/conf/default.yaml"), ("ami", FOLDER / "no_neural.yaml")):
        start = f"./run.sh --corpus timing_{name} --config {shlex.quote(str(config))} --nj 2"
        try:
            columns[name] = [measure(f"{start} --stage {n} --stop-stage {n}", ROOT)[0] for n in range(len(STAGES))]
        finally:
            shutil.rmtree(ROOT / f"egs/timing_{name}")
    return table(
        ("stage", *columns),
        [(f"{n} {stage}", *costs) for n, (stage, *costs) in enumerate(zip(STAGES, *columns.values()))],
    )


def main():
    inputs.make_all(FOLDER)
    sections = {section.__name__: section for section in (peers, accuracy, commands, scale, stages)}
    for name in sys.argv[1:] or sections:
        text = sections[name]()
        PAGE.write_text(
            re.sub(
                rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)",
                lambda _, text=text: text,
                PAGE.read_text(),
                count=1,
                flags=re.DOTALL,
            )
        )


if __name__ == "__main__":
    main()
