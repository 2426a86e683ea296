"""`prosody lattice`, with Kaldi and k2 as oracles."""

import gzip
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import K2_PYTHON, TALK, needs
from ngram_texts import with_boundaries
from small_lattices import TALK_WORDS, VOCABULARY, talk_lattices

from prosody.lattice.archive import Archive
from prosody.lattice.symbols import Symbols


def marked_words(rows):
    return with_boundaries([row["word"] for row in rows], [row["su"] != "-" for row in rows])


@pytest.fixture
def files(cli):
    found, segments = talk_lattices()
    Archive(Symbols(VOCABULARY)).write(found, "in.txt", "kaldi-text")
    Symbols(VOCABULARY).write("words.txt")
    Path("segments").write_text("".join(f"{key} talk {place.start} 99\n" for key, place in segments.items()))


def test_the_commands(cli, files):
    common = "--words", "words.txt", "--segments", "segments"
    assert cli("lattice", "segment", "in.txt", "out.gz", *common, "--words-out", "new.txt").status == 0
    assert gzip.decompress(Path("out.gz").read_bytes()).startswith(b"talk-1 \n0\t")
    text = cli("lattice", "best-path", "out.gz", "--words", "new.txt", "--segments", "segments").out
    assert text.splitlines() == TALK.replace("?", ".").replace(". ", ".\n").splitlines()
    assert "arcs already" in cli("lattice", "segment", "out.gz", "again", "--words", "new.txt").err
    assert "pass --words" in cli("lattice", "segment", "in.txt", "x").err and not Path("x").exists()
    assert "name a folder" in cli("lattice", "convert", "in.txt", "x.slf", "--words", "words.txt").err
    cli("lattice", "convert", "in.txt", "slf/", "--format", "slf", "--words", "words.txt")
    cli("lattice", "segment", "slf", "slf-out/", "--segments", "segments")
    assert cli("lattice", "best-path", "slf-out", "--segments", "segments").out == text
    assert cli("lattice", "best-path", "in.txt", *common, "--frame-shift", 0.03, "--format", "ctm").out.startswith(
        "talk 1 0.20 0.78 good"
    )


def test_arcs_without_frames_name_the_remedy(cli):
    Path("in.txt").write_text("utt\n0 1 hello\n1 2 world 1,2,\n2\n\n")
    result = cli("lattice", "segment", "in.txt", "-")
    assert "lattice-align-words" in result.err and "\t<SU>\t" in result.out


def test_no_truncation_of_a_binary_archive_passes_for_whole(cli, files):
    cli("lattice", "convert", "in.txt", "ark:in.ark")
    whole = Path("in.ark").read_bytes()
    for size in range(20, whole.index(b"talk-2"), 97):
        Path("cut.ark").write_bytes(whole[:size])
        assert "cut short" in cli("lattice", "convert", "cut.ark", "out").err


def test_real_samples(cli, samples):
    for name, options in (
        ("sphinx4_correct.slf", ()),
        ("theanolm_lattice.slf", ()),
        ("theanolm_lattice.lat", ("--words", samples / "lattices/theanolm_words.txt")),
    ):
        before = cli("lattice", "best-path", samples / "lattices" / name, *options, "--format", "tsv").column("word")
        cli("lattice", "segment", samples / "lattices" / name, "out", *options, "--words-out", "new.txt")
        assert (
            cli("lattice", "best-path", "out", "--words", "new.txt", "--format", "tsv").column("word") == before != []
        )


@needs("lattice-copy")
@pytest.mark.parametrize("kind", ["ark:", "ark,t:"])
@pytest.mark.parametrize("compact", ["true", "false"])
@pytest.mark.parametrize("mode", [(), ("--rescore",)])
def test_kaldi_reads_what_we_write_and_finds_our_best_path(cli, files, kind, compact, mode):
    def kaldi(*command):
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    kaldi("lattice-copy", f"--write-compact={compact}", "ark:in.txt", f"{kind[:-1]},scp:theirs.ark,theirs.scp")
    assert (
        cli(
            "lattice", "segment", "scp:theirs.scp", "out.ark", "--words", "words.txt", "--words-out", "new.txt", *mode
        ).status
        == 0
    )
    kaldi("lattice-copy", "ark:out.ark", "ark:copy.ark")
    symbols, ours = (
        Symbols.read("new.txt"),
        cli("lattice", "best-path", "out.ark", "--words", "new.txt", "--format", "tsv").rows,
    )
    best = kaldi("lattice-best-path", "--acoustic-scale=0.1", "ark:copy.ark", "ark,t:-")
    marked = marked_words(ours)
    assert [
        symbols.words[int(n)] for line in best.splitlines() for n in line.split()[1:]
    ] == marked and "<SU>" in marked
    if compact == "true" and not mode:  # its times are means over rival paths, which rescoring adds
        ctm = [
            line.split()
            for line in kaldi(
                "lattice-to-ctm-conf", "--acoustic-scale=0.1", "--decode-mbr=false", "ark:out.ark", "-"
            ).splitlines()
        ]
        starts = [float(row[2]) for row in ctm if symbols.words[int(row[4])] != "<SU>"]
        assert starts == pytest.approx([float(row["start"]) for row in ours], abs=0.03)


@needs(K2_PYTHON)
def test_k2_reads_what_we_write_and_we_read_what_it_saves(cli, files):
    Archive(Symbols(VOCABULARY), 0.01).write(talk_lattices()[0][:1], "in.fsa.txt")
    script = """
import json, sys, k2, torch
text, saved = k2.Fsa.from_str(open("out.fsa.txt").read(), acceptor=False), k2.Fsa.from_dict(torch.load("out.pt"))
best = [k2.shortest_path(k2.create_fsa_vec([fsa]), True).aux_labels.tolist() for fsa in (text, saved)]
print(json.dumps([[word for word in path if word > 0] for path in best]))
saved.aux_labels = k2.RaggedTensor(saved.aux_labels[:, None]).remove_values_eq(0)
torch.save(k2.create_fsa_vec([saved, saved]).as_dict(), "ragged.pt")
"""
    options = "--frame-shift", 0.01, "--words"
    for name in ("out.fsa.txt", "out.pt"):
        assert (
            cli("lattice", "segment", "in.fsa.txt", name, *options, "words.txt", "--words-out", "new.txt").status == 0
        )
    theirs = json.loads(subprocess.run([K2_PYTHON, "-c", script], capture_output=True, text=True, check=True).stdout)
    ours = cli("lattice", "best-path", "ragged.pt", *options, "new.txt", "--format", "tsv").rows
    marked = marked_words(ours)
    assert Symbols.read("new.txt").spell(np.array(theirs[0] + theirs[1])) == marked and "<SU>" in marked
    assert float(ours[2]["end"]) == pytest.approx(TALK_WORDS.end[2] - TALK_WORDS.start[0])
    assert float(ours[10]["start"]) == pytest.approx(TALK_WORDS.start[10] - TALK_WORDS.start[0])
