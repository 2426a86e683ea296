"""Build k2's decoding graph from a bigram of some text. Words are spelled in wav2vec2's letters.

example:
  steps/make_k2_graph.sh data/decoded/asr ../ami/data/train ../icsi/data/train data/k2_graph
"""

import re
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from prosody.lattice.symbols import Symbols
from prosody.lm import UNKNOWN
from prosody.lm.arpa import write_arpa
from prosody.recipe import layout, step
from prosody.recipe.config import Config
from prosody.recipe.datasets import DataFolder
from prosody.recipe.k2 import run_k2
from prosody.recipe.set_names import REFERENCE, DataSet
from prosody.training.estimate import estimate
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_of

_SPELLABLE = re.compile(r"[a-z']+")
_SPECIAL_WORDS = 3  # with which an n-gram table's vocabulary starts


def _line(channel: Transcript) -> list[str]:
    parts = (part for word in channel.words for part in token_of(word).split("-") if part)
    return [part if _SPELLABLE.fullmatch(part) else UNKNOWN for part in parts]


def plan(options: Namespace, config: Config) -> step.Work:
    tokens = step.require(options.wav2vec2 / "tokens.txt", layout.DECODE)
    conditions = [dataset.condition for dataset in config.k2_text] or [REFERENCE] * len(options.text)
    texts = [(DataFolder(path), DataSet(condition)) for path, condition in zip(options.text, conditions)]

    def make(output: step.Output) -> None:
        table = estimate((_line(t) for folder, dataset in texts for t in folder.inputs(dataset)), order=2, min_count=2)
        write_arpa(table, output.folder / "lm.arpa")
        Symbols(dict(enumerate([*table.vocabulary[_SPECIAL_WORDS:], "#0"], 1))).write(output.folder / "words.txt")
        shutil.copy(tokens, output.folder)
        run_k2("graph", output.folder)

    files = [path for folder, dataset in texts for path in folder.files([dataset])]
    return step.Work(make, [tokens, *files], [folder.recordings([dataset]) for folder, dataset in texts])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("wav2vec2", type=Path, help="from decode.sh --recogniser wav2vec2")
    parser.add_argument("text", type=Path, nargs="+", help="data folders, one for each entry of the config's k2_text")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
