"""Train the splitter and the joiner of compounds, and score the splitter on held-out words.

They learn from the training text, from extra_text.txt if the corpus has one, and from known splits: rows of
`word<TAB>lemma<TAB>lemma`. The output is a model for `prosody compound --model`, with a results.md.

example:
  local/german/train_compounds.sh --config egs/german/conf/default.yaml data/prepared exp/compounds
"""

import sys
from argparse import Namespace
from pathlib import Path

from local.german.text import cased_sentences, corpus_files, sure_splits, words_of
from prosody.compounds.model import JOINER_FOLDER, SPLITTER_FOLDER
from prosody.compounds.splitter import SURE, Splitter
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_lines
from prosody.recipe import layout, step
from prosody.recipe.config import Config
from prosody.scoring.tables import table
from prosody.training.compounds.gold import Gold, read_gold
from prosody.training.compounds.joiner import fit_joiner
from prosody.training.compounds.splitter import fit_splitter, score_splitter, with_tuned_threshold
from prosody.training.compounds.text import noun_counts, word_counts

_EXTRA_TEXT = "extra_text.txt"


def _splitter_table(splitter: Splitter, test: Gold) -> str:
    header = (
        "threshold",
        f"gold cut found, of {len(test.nouns)} noun + noun",
        f"split, of {len(test.simple)} simple words",
    )
    thresholds = {"default": splitter.threshold, "for rewriting": SURE}
    rows = [(f"{value} ({use})", *score_splitter(splitter, test, value)) for use, value in thresholds.items()]
    return "### The splitter on held-out words, in percent\n\n" + table(header, rows)


def _card(splitter: Splitter, test: Gold, about: layout.About) -> model_folder.Card:
    scores = score_splitter(splitter, test, splitter.threshold)
    return {
        "job": "compounds",
        "language": about.language,
        "trained_on": [{"data": about.corpus, "credit": about.credit, "licence": about.licence}],
        "licence": about.licence,
        "scores": {
            "held-out noun + noun compounds, gold cut found": round(scores.gold_cuts_found, 2),
            "held-out simple words split": round(scores.simple_words_split, 2),
        },
    }


def _train(text: list[list[str]], gold: Gold, about: layout.About, folder: Path) -> None:
    counts = word_counts(text)
    print("training the splitter", flush=True)
    splitter = with_tuned_threshold(fit_splitter(counts, noun_counts(text), gold.part("train")), gold.part("dev"))
    (folder / SPLITTER_FOLDER).mkdir(parents=True)
    splitter.save(folder / SPLITTER_FOLDER)
    print("training the joiner", flush=True)
    (folder / JOINER_FOLDER).mkdir()
    fit_joiner(text, sure_splits(splitter, counts)).save(folder / JOINER_FOLDER)
    (folder / "results.md").write_text(_splitter_table(splitter, gold.part("test")), "utf-8")
    model_folder.write_card(folder, _card(splitter, gold.part("test"), about))


def plan(options: Namespace, config: Config) -> step.Work:
    prepared = options.prepared
    files, about = corpus_files(prepared), layout.About.read(prepared)
    gold = options.gold or (config.compounds.gold and prepared / config.compounds.gold)
    if not gold:
        raise ProsodyError("name the known splits: set compounds.gold, or pass --gold")
    extra_texts = list(prepared.glob(_EXTRA_TEXT))

    def make(output: step.Output) -> None:
        extra = [words_of(line) for path in extra_texts for line in read_lines(path)]
        _train(cased_sentences(prepared, "train") + extra, read_gold(gold), about, output.folder)

    return step.Work(make, [*files, gold, *extra_texts], about)


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("prepared", type=Path, help="from prepare.sh")
    parser.add_argument("--gold", type=Path, metavar="FILE", help="known splits (default: compounds.gold)")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
