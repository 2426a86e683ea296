"""How many cores one process may use."""

import os

_FIRST_PROCESS = os.getpid()


def thread_count() -> int:
    """OMP_NUM_THREADS if it is set, as it is for recipe jobs; else the cores at hand, up to four."""
    if os.getpid() != _FIRST_PROCESS:
        return 1  # in a forked worker, OpenMP would wait for ever for its parent's threads
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(given):
        return int(given)
    return min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
