"""Fuzz one parser with atheris (pip install atheris), under caps on memory and time: fuzz.py NAME SECONDS."""

import sys
import tempfile
from pathlib import Path

import atheris

LATTICE_PARSERS = ("archive", "specifiers", "look_ahead", "kaldi_archive", "kaldi_text", "slf", "k2_format")
# Not the modules with kernels: numba cannot compile instrumented code.
PARSERS = ["prosody.formats", *(f"prosody.lattice.{name}" for name in LATTICE_PARSERS)]

if __name__ == "__main__":
    import prosody.lattice.chains  # noqa: F401

    with atheris.instrument_imports(
        include=PARSERS, exclude=["prosody.formats.tables.numbers", "prosody.lattice.kaldi_binary"]
    ):
        from parsers import check, sample

        from prosody.formats import ctm, mde, recognisers, rttm, stm  # noqa: F401
        from prosody.formats.lhotse import supervisions  # noqa: F401

    name, seconds = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as seeds:
        Path(seeds, "sample").write_bytes(sample(name))
        check(name, sample(name), scratch)  # compile the kernels before the clock starts
        limits = [f"-max_total_time={seconds}", "-timeout=10", "-rss_limit_mb=2000", "-max_len=8192"]
        atheris.Setup([sys.argv[0], seeds, *limits], lambda content: check(name, content, scratch))
        atheris.Fuzz()
