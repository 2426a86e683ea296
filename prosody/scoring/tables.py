"""Scores as tables that read well both in a terminal and as Markdown."""

from collections.abc import Mapping, Sequence

from prosody.scoring.metrics import Score


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """The first column is text and the others are figures. Floats get two decimals."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.2f}"
        return " ".join(str(value).replace("|", "\\|").replace("<", "&lt;").split())

    cells = [list(map(cell, row)) for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def score_table(title: str, scores: Mapping[str, Score]) -> str:
    rows = [(name, s.words, s.boundaries, s.nist, s.ber, s.precision, s.recall, s.f) for name, s in scores.items()]
    return table((title, "words", "in reference", "NIST", "BER", "precision", "recall", "F"), rows)


def p_value(probability: float) -> str:
    return "under 0.001" if probability < 0.001 else f"{probability:.3f}"


def interval(bounds: Sequence[float]) -> str:
    return f"{bounds[0]:.1f} to {bounds[1]:.1f}"
