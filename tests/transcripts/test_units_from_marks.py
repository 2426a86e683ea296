"""Which marks end a sentence."""

import numpy as np
import pytest

from prosody.transcripts.words import units_from_marks


@pytest.mark.parametrize(
    ("marked", "ends"),
    [
        ("One; two... three… four. Five!", [3, 4]),
        ('He said "stop." Mr. Smith did , too .', [2, 7]),
        ("The U.S. army left the U.S. Then it paid 3.5 million?!", [5, 10]),
        ("So [laughter]. Yes", [0]),
    ],
)
def test_what_counts_as_a_boundary(marked, ends):
    assert np.flatnonzero(units_from_marks(marked.split())).tolist() == ends
