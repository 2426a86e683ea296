"""Making one recording look like what other recognisers, in other set-ups, would have written for it.

All of it works on transcripts from `with_targets`, whose labels are columns that move with their words.
"""

from typing import Any

import numpy as np

Random = np.random.Generator


def drawn(shares: dict[Any, float], random: Random, size: int | None = None) -> Any:
    return random.choice(list(shares), size, p=list(shares.values()))
