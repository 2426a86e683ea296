"""The names in the folders that stages hand on, and the small files that describe them."""

from pathlib import Path

from prosody.plumbing.errors import at_line
from prosody.plumbing.files import read_lines
from prosody.plumbing.records import Record, read_record, write_record
from prosody.recipe.set_names import REFERENCE

PARTS = ("train", "dev", "test")
SPLIT, AUDIO, INPUTS, LABELS = "split.tsv", "audio.jsonl.gz", "inputs.jsonl.gz", "labels.jsonl.gz"
PREPARE, DECODE, ALIGN, FEATURES = "0 (prepare)", "1 (decode)", "2 (align)", "3 (features)"
_ABOUT = "about.yaml"


class About(Record, frozen=True):
    """A corpus, or one condition of it. A folder without the file has these defaults."""

    corpus: str = "corpus"
    language: str = "en"
    credit: str | None = None
    licence: str | None = None
    hypotheses: tuple[str, ...] = ()  # the recognisers' output that came with it
    has_times: bool = True
    has_audio: bool = False

    @classmethod
    def read(cls, folder: Path) -> "About":
        return read_record(folder / _ABOUT, cls) if (folder / _ABOUT).exists() else cls()

    def write(self, folder: Path) -> None:
        write_record(folder / _ABOUT, self)


def prepared_cuts(prepared: Path, condition: str = REFERENCE) -> Path:
    return prepared / f"{condition}.jsonl.gz"


def read_split(path: Path) -> dict[str, str]:
    """`train`, `dev` or `test` for each recording."""
    parts = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            *recording, part = line.strip().rsplit(None, 1)
            if not recording or part not in PARTS:
                raise at_line(path, number, "expected a recording, and then train, dev or test")
            parts[recording[0]] = part
    return parts


def write_split(path: Path, parts: dict[str, str]) -> None:
    path.write_text("".join(f"{recording}\t{part}\n" for recording, part in parts.items()), "utf-8")


def conditions_in(aligned: Path) -> list[str]:
    """The reference first."""
    names = (path.parent.name for path in aligned.glob(f"[!.]*/{INPUTS}"))
    return sorted(names, key=lambda name: (name != REFERENCE, name))
