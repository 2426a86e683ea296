"""What the fuzzer and the mutation test share: a sample of each format that we parse, and a check of any bytes."""

import tempfile
from pathlib import Path

from prosody import formats
from prosody.formats.reading import read_live
from prosody.lattice.archive import Archive
from prosody.lattice.jobs import best_paths
from prosody.lattice.symbols import Symbols
from prosody.plumbing.errors import ProsodyError

TRANSCRIPTS = {
    "ctm": b";; c\nr A 0.5 0.25 hello 0.9\n;; SU question Hello?\nq 1 * * b\n",
    "rttm": b"SU r 1 0 1 <NA> question s <NA>\nLEXEME r 1 0 0.3* a lex s 0.5\nSPEAKER r 1 0 1 <NA> <NA> s <NA>\n",
    "stm": b"r A jo 5 9 <o,f0> (uh) { a / b / @ } go.\nr A al 0 4 well\n",
    "mde": b";; recording r 1\nA: <i> well </i> [ a * b ]* <u> c </u> /, { d } //?\n",
    "tsv": b"recording\tchannel\tstart\tend\tword\tsu_prob\tsu\ttext\nr\t1\t0\t1\ta\t0.5\tstatement\tA.\n",
    "json": b'{"segments": [{"words": [{"word": "a", "start": 0, "end": 1}]}]}\n{"tokens": [" a"], "timestamps": [1]}',
    "lhotse": b'{"id": "s", "recording_id": "r", "start": 0, "text": "a", "alignment": {"word": [["a", 0, 1]]}}',
}
LATTICES = {
    "kaldi-text": b"u\n0 1 1 1.5,2,1_2_3\n1 2 2\n1 2 0 0,1,4\n2 0,0,5\n\nv\n0 1 7 1 1,1\n1 2 8 0\n2\n",
    "slf": b"VERSION=1.0\nbase=10 lmscale=9\nN=3 L=2\nI=0 t=0\nI=1 t=0.5 W=a\nI=2 t=1\n"
    b"J=0 S=0 E=1 a=-1 l=-2\nJ=1 S=1 E=2 W=b\n",
    "k2-text": b"0 1 5 1 -0.5\n1 2 0 [ 1 2 ] 0\n2 3 -1 -1 0\n3\n",
}
SAMPLES = {path.name: path for path in sorted((Path(__file__).parents[1] / "formats/samples").iterdir())}
NAMES = (*TRANSCRIPTS, *SAMPLES, *LATTICES, "kaldi", "k2")


def sample(name):
    if name in SAMPLES:
        return SAMPLES[name].read_bytes()
    if name in TRANSCRIPTS or name in LATTICES:
        return (TRANSCRIPTS | LATTICES)[name]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_bytes(LATTICES["kaldi-text"])
        Archive().write(Archive().read(Path(folder, "in")), Path(folder, "out"), name)
        return Path(folder, "out").read_bytes()


def check(name, content, folder):
    """Any bytes are either read, and can then be written, or refused with our own error."""
    path, output = Path(folder, "in"), Path(folder, "out")
    path.write_bytes(content)
    try:
        if name in TRANSCRIPTS:
            transcripts = formats.read(path, name)
            for format in ("tsv", "json", "ctm", "rttm", "lhotse"):
                formats.write(transcripts, output, format)
        elif name in SAMPLES:  # recognised by their content
            formats.write(formats.read(path), output, "json")
            list(read_live(path))
        else:
            archive = Archive(Symbols({1: "a", 2: "b"}))
            lattices = list(archive.read(path))
            for format in ("kaldi", "kaldi-text", "slf", "k2-text"):
                archive.write(lattices if format.startswith("kaldi") else lattices[:1], output, format)
            best_paths(lattices, archive.symbols)
    except ProsodyError:
        pass
