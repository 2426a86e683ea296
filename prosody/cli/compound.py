"""`prosody compound`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from prosody import formats
from prosody.compounds.model import load_compounds
from prosody.compounds.selection import Lexicon, rewritten, rewritten_lexicon, select
from prosody.compounds.splitter import SURE
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import read_lines, write_bytes, write_folder

_BATCH = 50_000


def _split_lines(splits: Iterable[tuple[str, list[str]]]) -> str:
    return "".join(f"{word}\t{' '.join(parts)}\n" for word, parts in splits)


def split(options: Namespace) -> None:
    model = load_compounds(options.model)
    words = (word for line in read_lines(options.input) for word in line.split())
    with write_bytes(options.output) as output:
        while batch := list(islice(words, _BATCH)):
            output.write(_split_lines(zip(batch, model.split(batch))).encode())


def join(options: Namespace) -> None:
    transcripts = formats.read(options.input, options.input_format, options.segments)
    formats.write(list(map(load_compounds(options.model).join, transcripts)), options.output, options.format)


def _read_lexicon(path: str) -> Lexicon:
    lexicon: Lexicon = {}
    for number, line in enumerate(read_lines(path), 1):
        if len(fields := line.split()) == 1:
            raise at_line(path, number, "expected `word phone phone ...`")
        if fields:
            word, *phones = fields
            lexicon.setdefault(word, []).append(phones)
    return lexicon


def rewrite(options: Namespace) -> None:
    if Path(options.output).exists() and any(Path(options.output).iterdir()):
        raise ProsodyError(f"{options.output} is not empty; name a new folder")
    if not Path(options.text).is_file():
        raise ProsodyError(f"{options.text} must be a file, since it is read twice")
    counts = Counter(word for line in read_lines(options.text) for word in line.split())
    lexicon = _read_lexicon(options.lexicon) if options.lexicon else {}
    words = [word for word in sorted({*counts, *lexicon}) if word.isalpha() and (word in lexicon or not lexicon)]

    def phone_count(part: str) -> int:
        return len(lexicon[part][0]) if part in lexicon else len(part)

    def in_own_case(part: str, word: str) -> str:
        """A noun's later parts are nouns too, so in cased text they are written as the words that they are."""
        return part.capitalize() if word.istitle() and part.capitalize() in counts else part

    found = load_compounds(options.model).splitter.split(words, SURE)
    splits = {word: [in_own_case(part, word) for part in parts] for word, parts in zip(words, found)}
    splits = select(splits, counts, options.rule, options.limit, phone_count)
    with write_folder(options.output) as folder:
        with open(folder / "text.txt", "w", encoding="utf-8") as text:
            text.writelines(" ".join(rewritten(line.split(), splits)) + "\n" for line in read_lines(options.text))
        (folder / "splits.tsv").write_text(_split_lines(splits.items()), "utf-8")
        if lexicon:
            entries = rewritten_lexicon(lexicon, splits).items()
            lines = (f"{word} {' '.join(phones)}\n" for word, variants in entries for phones in variants)
            (folder / "lexicon.txt").write_text("".join(lines), "utf-8")
