"""An event recipe's exp/results."""

from collections.abc import Iterable
from pathlib import Path


def write_results(folder: Path, sections: Iterable[str]) -> None:
    """The tables are few, so the summary that run.sh prints has them all."""
    text = "\n".join(sections)
    for name in ("results.md", "summary.txt"):
        (folder / name).write_text(text, "utf-8")
