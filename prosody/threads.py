"""How many cores one process may use."""

import os


def thread_count() -> int:
    """OMP_NUM_THREADS if it is set, as it is for recipe jobs; else the cores at hand, up to four."""
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(given):
        return int(given)
    return min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
