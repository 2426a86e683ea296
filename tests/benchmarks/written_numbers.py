"""`--numbers` beside NeMo's inverse text normalisation, on Kaldi's output for Earnings-21.

    python tests/benchmarks/written_numbers.py CORPORA [--split dev] [--nemo PYTHON] [--errors]

CORPORA holds the unpacked earnings21 and earnings_extra. PYTHON has nemo_text_processing installed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rapidfuzz.distance import Indel

import prosody
from prosody.applying.publishing import outside_numbers
from prosody.languages import language
from prosody.scoring.metrics import Score, total
from prosody.scoring.tables import table
from prosody.text.numbers.writing import with_numbers
from prosody.transcripts.words import token_of

SPLITS = {
    "dev": "4360366 4366429 4384744 4392809".split(),
    "test": "4344866 4361631 4367318 4384683 4387383 4397829".split(),
}
# It reads sentences, and prints them and then the CPU seconds that they took once the grammars were loaded.
NEMO = """
import sys, time
from nemo_text_processing.inverse_text_normalization.inverse_normalize import InverseNormalizer
normaliser, lines = InverseNormalizer(lang="en", cache_dir=sys.argv[1]), sys.stdin.read().splitlines()
began = time.process_time()
written = [normaliser.inverse_normalize(line, verbose=False) if line else "" for line in lines]
print(*written, time.process_time() - began, sep="\\n")
"""


def tokens(text):
    return list(filter(None, map(token_of, text.split())))


def with_digits(words):
    return sum(any(map(str.isdigit, word)) for word in words)


def digit_score(reference, hypothesis, show_errors=False):
    """A token with digits is a hit if the longest common subsequence of the two texts has it."""
    hits = 0
    for step in Indel.opcodes(reference, hypothesis):
        ours, theirs = hypothesis[step.dest_start : step.dest_end], reference[step.src_start : step.src_end]
        if step.tag == "equal":
            hits += with_digits(ours)
        elif show_errors and with_digits(ours + theirs):
            around = reference[max(step.src_start - 3, 0) : step.src_end + 3]
            print(*around, "|", *hypothesis[max(step.dest_start - 3, 0) : step.dest_end + 3], file=sys.stderr)
    return Score(hits=hits, misses=with_digits(reference) - hits, false_alarms=with_digits(hypothesis) - hits)


def by_nemo(python, results):
    """It gets the same sentences as we do, in the lower case that it expects."""
    calls = [[" ".join(filter(token_of, sentence.words)) for sentence in result.sentences()] for result in results]
    with tempfile.TemporaryDirectory() as cache:
        text = "".join(f"{line}\n" for call in calls for line in call)
        done = subprocess.run([python, "-c", NEMO, cache], input=text, capture_output=True, text=True, check=True)
    *written, seconds = done.stdout.splitlines()
    lines = (line.replace(" %", "%") for line in written)  # its space would cost it every percentage
    return [" ".join(next(lines) for _ in call) for call in calls], float(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=[*SPLITS, "train"], default="test")
    parser.add_argument("--model", default="en")
    parser.add_argument("--nemo", metavar="PYTHON")
    parser.add_argument("--errors", action="store_true", help="print each of ours beside the transcriber's words")
    options = parser.parse_args()
    kaldi = options.corpora / "earnings21/output/rev/kaldi/ctm"
    calls = SPLITS.get(options.split) or sorted({path.stem for path in kaldi.iterdir()}.difference(*SPLITS.values()))

    def texts(folder):
        return [" ".join(t.joined() for t in prosody.read(options.corpora / folder / f"{call}.nlp")) for call in calls]

    def row(name, written, seconds=None, show_errors=False):
        score = total([digit_score(truth, tokens(text), show_errors) for truth, text in zip(references, written)])
        return name, score.precision, score.recall, score.f, f"{words / seconds:,.0f}" if seconds else ""

    references = list(map(tokens, texts("earnings21/transcripts/nlp_references")))
    model, rules = prosody.load_model(options.model), language("en")
    recognised = [prosody.read(kaldi / f"{call}.ctm")[0] for call in calls]
    plain, words = model.segment(recognised), sum(map(len, recognised))
    began = time.process_time()
    for result in plain:  # all the work that the option adds
        outside_numbers(result.su_prob, result.words, rules), with_numbers(result, rules)
    seconds = time.process_time() - began
    ours = [result.joined() for result in model.segment(recognised, numbers=True)]
    rows = [row("Kaldi's words", [result.joined() for result in plain]), row("prosody", ours, seconds, options.errors)]
    if options.nemo:
        rows.append(row("NeMo", *by_nemo(options.nemo, plain)))
    rows.append(row("Amazon, on its own words", texts("earnings_extra/earnings21/output/amazon")))
    print(f"{len(calls)} calls, {words:,} words, {sum(map(with_digits, references)):,} reference tokens with digits")
    print(table(("system", "precision", "recall", "F", "words a second"), rows))


if __name__ == "__main__":
    main()
