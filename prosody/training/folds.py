"""Dealing data into folds for cross-validation."""

from collections.abc import Sequence
from typing import Any

NO_FOLD = -1


def assign_folds(groups: Sequence[Any], count: int) -> list[int]:
    """A fold for each item, given its group. The groups are dealt out in their sorted order; None gets NO_FOLD."""
    place = {group: number for number, group in enumerate(sorted({group for group in groups if group is not None}))}
    return [NO_FOLD if group is None else place[group] % count for group in groups]
