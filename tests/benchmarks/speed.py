"""Run the benchmarks and write docs/speed.md.

With arguments, only those sections run, and of `SECTION:PATTERN` only the rows whose names match, as in
`speed.py 'peers:lmplz|md-eval' scale`. The others stay as they are.
"""

import re
import shlex
import shutil
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import inputs
import page
from costs import call, command, measure
from inputs import FOLDER, GERMAN, ROOT

STAGES = re.findall(r'^define_stage \d+ "?(.+?)"? \w+$', (ROOT / "steps/stages.sh").read_text(), re.MULTILINE)
LATTICES = "lattices_SIZE.ark out.ark --words lattices.words --words-out out.words"
# With the inputs that each needs, and its call in calls.py.
COMMANDS = {
    "segment": ("words", "segment words_SIZE.ctm", "segment"),
    "segment, en-fast": ("words", "segment words_SIZE.ctm --model en-fast", "segment_fast"),
    "segment, with audio": ("speech", "segment speech_SIZE.ctm --audio speech_SIZE.wav", "segment_audio"),
    "segment, streaming": ("words", "segment stream_SIZE.ctm --stream", "stream"),
    "score": ("scoring", "score reference_SIZE.rttm hypothesis_SIZE.rttm", "score"),
    "pitch": ("speech", "pitch speech_SIZE.wav", "pitch"),
    "features": ("speech", "features speech_SIZE.jsonl", "features"),
    "lattice segment": (
        "german",
        f"lattice segment {LATTICES} --model {shlex.quote(str(GERMAN / 'hmm_words'))}",
        "lattices",
    ),
    "lattice convert": ("sphinx", "lattice convert sphinx_SIZE.ark ark,t:out.txt --words sphinx.words", None),
    "lattice best-path": ("german", "lattice best-path lattices_SIZE.ark --words lattices.words", None),
    "lattice recompose": ("german", "lattice recompose " + LATTICES.replace("lattices", "components"), None),
    "compound split": ("german", "compound split nouns_SIZE.txt", "split"),
    "compound join": ("german", "compound join parts_SIZE.txt", "join"),
    "annotate": ("speech", "annotate speech_SIZE.ctm --audio speech_SIZE.wav", "annotate"),
    "intonation": ("speech", "intonation speech_SIZE.wav", "intonation"),
    "report": ("speech", "report speech_SIZE.ctm --audio speech_SIZE.wav", None),
}
FAST = "prosody segment words_SIZE.ctm --model en-fast --format tsv"
WITH_AUDIO = "prosody segment SIZE.ctm --audio SIZE.wav"


class Row(NamedTuple):
    needs: str
    cells: Callable[[], tuple]


def ours(name, size="long"):
    return command("prosody " + COMMANDS[name][1], size)


def beside(needs, own, theirs):
    return Row(needs, lambda: (own(), theirs(), f"{theirs().seconds / own().seconds:.1f}"))


def calls(needs, own, theirs):
    return beside(needs, partial(call, own), partial(call, theirs))


def commands(needs, own, theirs, size="long"):
    return beside(needs, partial(ours, own, size), partial(command, theirs, size))


def converting(source, target):
    files = f"ark:{source} {target}"
    own = partial(command, f"prosody lattice convert {files} --words sphinx.words")
    return beside("sphinx", own, partial(command, f"lattice-copy {files}"))


PEERS = {
    "Pitch and energy; pysptk's RAPT": calls("speech", "pitch", "rapt"),
    "Pitch and energy; Praat": calls("speech", "pitch", "praat"),
    "`pitch`; Kaldi's pitch": commands(
        "speech", "pitch", "echo a speech_SIZE.wav | compute-kaldi-pitch-feats scp:- ark:-"
    ),
    "All features, from WAV and alignments; RAPT's F0 alone": calls("speech", "features", "rapt"),
    "Segmenting with `en`; MiniLM-L6 in 8 bits": calls("words", "segment", "encoder"),
    "Segmenting with `en-fast`; MiniLM-L6 in 8 bits": calls("words", "segment_fast", "encoder"),
    "`segment` on a short CTM; `import torch`": commands("words", "segment", "python -c 'import torch'", "short"),
    "`lattice segment`; lattice-lmrescore": commands(
        "german", "lattice segment", "lattice-lmrescore ark:lattices_SIZE.ark G.fst ark:out.ark"
    ),
    "`lattice convert`, binary to text; lattice-copy": converting("sphinx_SIZE.ark", "ark,t:out.txt"),
    "`lattice convert`, text to binary; lattice-copy": converting("sphinx_SIZE.txt", "ark:out.ark"),
    "`lattice convert`, binary to binary; lattice-copy": converting("sphinx_SIZE.ark", "ark:out.ark"),
    "`score`; sctk md-eval": commands(
        "scoring", "score", "sctk md-eval -W -w -r reference_SIZE.rttm -s hypothesis_SIZE.rttm", "openings"
    ),
    "Splitting compounds; CharSplit": calls("german", "split", "charsplit"),
    "Trigram estimation, text to ARPA; lmplz": beside(
        "text",
        partial(call, "estimate"),
        partial(command, "lmplz -o 3 -S 1G --text text_SIZE.txt --arpa theirs.arpa --skip_symbols"),
    ),
    **{
        f"Detecting {name}; Praat's pitch alone": calls("speech", name, "praat")
        for name in ("accents", "phrases", "focus", "intonation")
    },
}


def both_ways(name):
    api = COMMANDS[name][2]
    return [cost for size in ("short", "long") for cost in (ours(name, size), call(api, size) if api else "")]


def tenfold(line, once, ten_times):
    one, ten = command(line, once), command(line, ten_times)
    return one, ten, ten.seconds / one.seconds, ten.megabytes / one.megabytes


def per_hour(line):
    hours = float((FOLDER / "ten_hours.ctm").read_text().splitlines()[-1].split()[2]) / 3600
    seconds = command(line, "ten_hours").seconds / hours
    return seconds, round(seconds * 1e5 / 3600)


def with_jobs(line):
    one, two = (command(f"{line} --jobs {count}") for count in (1, 2))
    return one, f"{one.wall:.2f} s", f"{two.wall:.2f} s"


SCALE = {
    "`en-fast`: the long CTM, and ten times it": Row("words", partial(tenfold, FAST, "long", "tenfold")),
    "`en` with audio: one hour, and ten, as one recording": Row(
        "speech", partial(tenfold, WITH_AUDIO, "hour", "ten_hours")
    ),
}
HOURS = {
    "`en`, with audio": Row("speech", partial(per_hour, WITH_AUDIO)),
    "`en`, words and times": Row("speech", partial(per_hour, "prosody segment SIZE.ctm")),
    "`en-fast`, words and times": Row("speech", partial(per_hour, "prosody segment SIZE.ctm --model en-fast")),
}
JOBS = {
    "`en`: the long CTM": Row("words", partial(with_jobs, "prosody segment words_long.ctm")),
    "`en`: 10,000 recordings of nine words": Row("words", partial(with_jobs, "prosody segment clips.ctm")),
}
TABLES = {
    "peers": (("job; its peer", "prosody", "the peer", "times as fast"), PEERS),
    "commands": (
        ("job", "command, short", "API, short", "command, long", "API, long"),
        {name: Row(needs, partial(both_ways, name)) for name, (needs, _, _) in COMMANDS.items()},
    ),
    "scale": (("input", "once", "ten times", "time ratio", "memory ratio"), SCALE),
    "jobs": (("input", "cost", "elapsed", "elapsed with `--jobs 2`"), JOBS),
    "hours": (("model", "CPU seconds for an hour", "core-hours in all"), HOURS),
}


def run_rows(section, pattern):
    header, rows = TABLES[section]
    if not (chosen := [name for name in rows if re.search(pattern, name)]):
        sys.exit(f"no row of {section} matches {pattern}; it has:\n" + "\n".join(rows))
    for name in chosen:
        inputs.make(rows[name].needs)
        cells = rows[name].cells()
        print(name, *cells, sep=" | ", flush=True)
        page.update(section, header, rows, {name: cells})


def accuracy():
    import pitch_accuracy

    rows = {name: cells for name, *cells in pitch_accuracy.rows()}
    page.update("accuracy", ("speech", *pitch_accuracy.TRACKERS), rows, rows)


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
    rows = {f"{n} {stage}": costs for n, (stage, *costs) in enumerate(zip(STAGES, *columns.values()))}
    page.update("stages", ("stage", *columns), rows, rows)


def main():
    FOLDER.mkdir(parents=True, exist_ok=True)
    whole = {"accuracy": accuracy, "stages": stages}
    for argument in sys.argv[1:] or [*TABLES, *whole]:
        section, _, pattern = argument.partition(":")
        if section in TABLES:
            run_rows(section, pattern)
        elif argument in whole:
            inputs.make("speech")
            whole[section]()
        else:
            sys.exit(f"the sections are {', '.join(TABLES)}, which have rows to choose; and {', '.join(whole)}")


if __name__ == "__main__":
    main()
