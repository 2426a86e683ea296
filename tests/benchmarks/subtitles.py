"""Count the faults of subtitle files: `PYTHONPATH=tests python tests/benchmarks/subtitles.py FILE...`."""

import sys
from collections import Counter

import pysubs2
from subtitle_faults import fault_counts

from prosody.scoring.tables import table

if __name__ == "__main__":
    files = [list(pysubs2.load(path)) for path in sys.argv[1:]]
    counts, cues = sum(map(fault_counts, files), Counter()), sum(map(len, files))
    print(
        table((f"of {cues:,} cues", "number", "%"), [(name, n, 100 * n / cues) for name, n in sorted(counts.items())])
    )
