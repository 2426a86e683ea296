"""`--clean` beside a simple rule, on the earnings calls that were transcribed both verbatim and clean.

    python tests/benchmarks/clean.py CORPORA [--model NAME_OR_DIR] [--split dev test train] [--dev CALL ...]

CORPORA holds the unpacked earnings22 and earnings_extra. The model gets the verbatim words without marks or case.
The aligned verbatim transcripts spell numbers out, so `--numbers` is applied to every system's text.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

import prosody
from prosody.languages import language
from prosody.scoring.tables import table
from prosody.text.clean import DROP_ABOVE, cleaned
from prosody.text.numbers.writing import with_numbers
from prosody.transcripts.words import split_marks, token_of

SPLITS = {"dev": ["4483937"], "test": ["4485192"]}  # no model learns their labels
CLEAN = "earnings_extra/earnings22/subset10/nonverbatim_transcripts/nlp_references"
VERBATIM = (
    "earnings22/transcripts/force_aligned_nlp_references/{}.aligned.nlp",
    "earnings22/transcripts/nlp_references/{}.nlp",
)
THRESHOLDS = sorted({0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, DROP_ABOVE})
LONGEST_REPEAT = 3  # words
RULES = language("en")


def tokens(text):
    """Transcribers differ over hyphens."""
    return [part for word in text.split() for part in token_of(word).split("-") if part]


def by_rule(result):
    """Without `uh`, `um`, and the first of two equal runs of words."""
    text = list(result.text)
    rows = [row for row, word in enumerate(result.words) if token_of(word) not in ("", "uh", "um")]
    said, kept, at = [token_of(result.words[row]).rstrip("-") for row in rows], set(), 0
    while at < len(rows):
        sizes = range(LONGEST_REPEAT, 0, -1)
        repeated = next((size for size in sizes if said[at : at + size] == said[at + size : at + 2 * size]), 0)
        kept |= set() if repeated else {rows[at]}
        at += repeated or 1
    return replace(result, text=[shown if row in kept else "" for row, shown in enumerate(text)])


def counts(clean, verbatim, shortened):
    """Word errors, words deleted, and how many of those the transcriber has."""
    whole, short = (tokens(with_numbers(own, RULES).joined()) for own in (verbatim, shortened))
    lost = (Indel.similarity(clean, whole) - Indel.similarity(clean, short)) // 2
    return Levenshtein.distance(clean, short), len(whole) - len(short), max(lost, 0)


def bare(path):
    (transcript,) = prosody.read(path)
    words = [split_marks(word)[0].lower() or word for word in transcript.words]
    return prosody.Transcript.from_words(words, transcript.start, transcript.end)


def report(corpora, calls, model):
    paths = {call: [path for name in VERBATIM if (path := corpora / name.format(call)).exists()] for call in calls}
    if missing := [call for call, found in paths.items() if not found]:
        print(f"no verbatim transcript of {', '.join(missing)}", file=sys.stderr)
    if not (calls := [call for call, found in paths.items() if found]):
        return
    references = [tokens(prosody.read(corpora / CLEAN / f"{call}.nlp")[0].joined()) for call in calls]
    results = model.segment([bare(paths[call][0]) for call in calls])
    systems = {"verbatim": lambda result: result, "simple rule": by_rule}
    for threshold in THRESHOLDS if "edit_prob" in (results[0].annotations or {}) else [DROP_ABOVE]:
        name = f"prosody, above {threshold}" + " (DROP_ABOVE)" * (threshold == DROP_ABOVE)
        systems[name] = lambda result, threshold=threshold: cleaned(result, RULES, threshold)
    words, rows = sum(map(len, references)), []
    for name, shorten in systems.items():
        errors, deleted, lost = np.sum([counts(*pair, shorten(pair[1])) for pair in zip(references, results)], axis=0)
        rows.append((name, 100 * errors / words, deleted, 100 - 100 * lost / deleted if deleted else ""))
    print(f"{', '.join(calls)}: {words:,} clean words")
    print(table(("system", "word difference, %", "words deleted", "of them rightly, %"), rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--split", nargs="+", choices=[*SPLITS, "train"], default=list(SPLITS))
    for name, calls in SPLITS.items():
        parser.add_argument(f"--{name}", nargs="+", default=calls, metavar="CALL", help=f"default: {' '.join(calls)}")
    options = parser.parse_args()
    splits = {"dev": options.dev, "test": options.test}
    splits["train"] = sorted({path.stem for path in (options.corpora / CLEAN).iterdir()}.difference(*splits.values()))
    model = prosody.load_model(options.model)
    for name in options.split:
        print(f"## {name}", flush=True)
        report(options.corpora, splits[name], model)


if __name__ == "__main__":
    main()
