"""What other tools write is read, and what we write is what they read."""

import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import K2_PYTHON, ROOT, needs
from hypothesis import given
from hypothesis import strategies as st
from small_lattices import VOCABULARY, lattices, total, weights

from prosody.lattice import k2_format, slf
from prosody.lattice.archive import Archive
from prosody.lattice.graph import build
from prosody.lattice.jobs import best_paths, segment_lattices
from prosody.lattice.symbols import Symbols
from prosody.plumbing.errors import ProsodyError

WORDS = "--words", "words.txt"


@pytest.fixture
def cases(cli):
    shutil.copytree(ROOT / "tests/cases/lattices", ".", dirs_exist_ok=True, copy_function=shutil.copyfile)


def htk_fields(line):
    """As HTK splits a line: a value ends at white space or at its closing quote, and a backslash escapes."""
    value = rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?!['"])(?:\\.|[^\s\\])+"""
    assert re.fullmatch(rb"(?:\s*[A-Za-z0-9]+=(?:%b)(?!\S))*" % value, line), line
    fields = {}
    for name, text in re.findall(rb"([A-Za-z0-9]+)=(%b)" % value, line):
        text = text[1:-1] if text[:1] in b"'\"" else text
        text = re.sub(rb"\\([0-7]{3}|[^0-7])", lambda m: bytes([int(m[1], 8)]) if len(m[1]) == 3 else m[1], text)
        assert len(text) < 132, "it overflows HTK's buffer"
        fields[name.decode()] = text.decode()
    return fields


def htk_words(content):
    """The word on each node, if the file keeps the rules of HTK's ReadOneLattice."""
    records, header = [htk_fields(line) for line in content.split(b"\n")], {}
    while not (int(header.get("N", 0)) and int(header.get("L", 0))):
        assert records, "the header ends only when there are nodes and links"
        header |= records.pop(0)
    nodes, links = ([record for record in records if next(iter(record), "") == kind] for kind in "IJ")
    assert sorted(int(node["I"]) for node in nodes) == list(range(int(header["N"])))
    assert sorted(int(link["J"]) for link in links) == list(range(int(header["L"])))
    for record in [header, *nodes, *links]:
        assert all(re.match(r"[-+]?\d", record[name]) for name in record.keys() & {"t", "a", "l", "lmscale"})
    words = {node["I"]: node["W"] for node in nodes if "W" in node}
    for link in links:
        if "W" in link:
            assert words.setdefault(link["E"], link["W"]) == link["W"], "error 8251: two words into one node"
    names = {node["I"] for node in nodes}
    for end in "SE":
        assert len(names - {link[end] for link in links}) == 1, "one start node and one end node"
        assert names >= {link[end] for link in links}
    return Counter(words.values())


def test_the_checker_refuses_two_words_into_a_node():
    with pytest.raises(AssertionError, match="8251"):
        htk_words(b"N=2 L=2\nI=0\nI=1\nJ=0 S=0 E=1 W=a\nJ=1 S=0 E=1 W=b\n")


def test_htk_reads_its_own_lattice_with_sentence_units(cli, cases):
    assert htk_words(Path("htk_ok.slf").read_bytes())["!ENTER"] == 1
    assert cli("lattice", "segment", "htk_ok.slf", "out.slf").status == 0
    words = htk_words(Path("out.slf").read_bytes())
    assert words["!ENTER"] == words["!EXIT"] == 1 and words["<SU>"] > 0
    best = cli("lattice", "best-path", "out.slf", "--format", "tsv")
    assert best.column("word") == ["we", "left", "early"]
    assert [float(time) for time in best.column("end")] == [0.5, 0.9, 1.3]


@given(lattices(), st.booleans())
def test_htk_reads_any_lattice_and_we_read_it_back(en_fast, lattice, rescore):
    symbols = Symbols(VOCABULARY)
    (result,) = segment_lattices([lattice], symbols, en_fast, rescore=rescore)
    content = slf.render(result, symbols)
    assert set(htk_words(content)) == {"!NULL", *symbols.spell(result.word)} - {"<eps>"}
    again = slf.parse("out", "utt", enumerate(content.decode().splitlines()), symbols)
    assert weights(again, symbols, total) == pytest.approx(weights(result, symbols, total), abs=1e-4)
    before, after = (best_paths([each], symbols)[0] for each in (result, again))
    assert after.end.tolist() == before.end.tolist() and after.units.tolist() == before.units.tolist()
    if before.su is not None:
        assert after.su_prob == pytest.approx(before.su_prob, abs=1e-4)


@given(st.text("a1 '\"\\=#ü\u00a0\t", min_size=1, max_size=6))
def test_any_word_is_quoted_so_that_htk_and_we_read_it(word):
    symbols = Symbols({1: word})
    content = slf.render(build(word, [[0, 1], [1, -1], [1, 0], [0, 0], [0, 0]], 0), symbols)
    assert htk_words(content)[word] == 1
    again = slf.parse("out", "", enumerate(content.decode().split("\n")), symbols)
    assert (again.key, again.word[0]) == (word, 1)


def test_slf_of_a_failed_decoding_has_a_link_and_a_long_word_names_the_limit():
    assert htk_words(slf.render(build("utt", [[]] * 5, 0), Symbols())) == {"!NULL": 1}
    with pytest.raises(ProsodyError, match="131 bytes"):
        slf.render(build("utt", [[0, 1], [1, -1], [1, 0], [0, 0], [0, 0]], 0), Symbols({1: "a" * 132}))


def test_slf_keeps_its_start_nodes_word_and_time(cli):
    Path("in.slf").write_text("N=2 L=1\nI=0 t=0.3 W='we'\nI=1 t=0.7 W=\"left\"\nJ=0 S=0 E=1\n")
    Path("late.slf").write_text("N=2 L=1\nI=0 t=0.3\nI=1 t=0.7 W=left\nJ=0 S=0 E=1\n")
    assert cli("lattice", "best-path", "in.slf", "--format", "tsv").column("word") == ["we", "left"]
    cli("lattice", "convert", "late.slf", "late.txt", "--format", "kaldi-text")
    assert cli("lattice", "best-path", "late.txt", "--format", "ctm").out.startswith("late 1 0.30 0.40 left")


def best_words(cli, *arguments):
    return cli("lattice", "best-path", *arguments, *WORDS, "--format", "tsv").column("word")


@pytest.mark.parametrize(
    "content",
    [
        None,
        "0 1 4 4 [ 1 ] -0.1\n1 2 5 5 [ 2 ] -0.1\n2 3 6 6 [ ] -0.1\n3 4 -1 -1 [ -1 ] 0\n4\n",
        "0 1 4 1 [ 4 ] -0.1\n1 2 5 2 [ 5 ] -0.1\n2 3 6 0 [ 6 ] -0.1\n3 4 -1 -1 [ -1 ] 0\n4\n",
        "0 1 4 1 4 -0.1\n1 2 5 2 5 -0.1\n2 3 6 0 6 -0.1\n3 4 -1 -1 -1 0\n4\n",
    ],
    ids=["both ragged", "ragged words", "ragged tokens", "both plain"],
)
def test_k2s_other_attributes_are_no_words(cli, cases, content):
    if content:
        Path("k2_to_str.fsa.txt").write_text(content)
    assert best_words(cli, "k2_to_str.fsa.txt") == ["we", "left"]


@needs(K2_PYTHON)
def test_what_k2_itself_prints(cli, cases):
    script = """
import k2
tokens = [0, 4, 4, 0, 0, 5, 0, 6, 6, 0]
fsa = k2.Fsa.from_str("".join(f"{n} {n + 1} {token} -0.1\\n" for n, token in enumerate([*tokens, -1])) + "11")
fsa.aux_labels = k2.RaggedTensor([[], [1], [], [], [], [2], [], [], [], [], [-1]])
fsa.tokens, fsa.lm_scores = fsa.labels.clone(), fsa.scores.clone()
open("full.fsa.txt", "w").write(k2.to_str(fsa))
open("simple.fsa.txt", "w").write(k2.to_str_simple(fsa))
"""
    subprocess.run([K2_PYTHON, "-c", script], check=True)
    assert best_words(cli, "full.fsa.txt") == ["we", "left"]
    refusal = cli("lattice", "best-path", "simple.fsa.txt", *WORDS)
    assert refusal.status == 1 and "to_str_simple" in refusal.err


def test_k2_text_without_word_labels_says_so(cli, cases):
    assert "to_str_simple" in cli("lattice", "best-path", "k2_simple_ragged.fsa.txt", *WORDS).err


@pytest.mark.parametrize(
    "content",
    [None, "0 1 1 1,2,1_1_1\n1 2 2 1,2,1_1_1\n2\n", "\n0 1 7 1\n1 2 8 2\n2\n\n", "own\n0 1 1\n1 2 2\n2\n\n"],
    ids=["as Kaldi writes it", "no empty line", "a Lattice without weights", "with a key"],
)
@pytest.mark.parametrize("name", ["scp:one.scp", "one.scp", "one.lat"])
def test_a_file_of_one_kaldi_lattice(cli, cases, content, name):
    if content:
        Path("one.lat").write_text(content)
    best = cli("lattice", "best-path", name, *WORDS, "--format", "tsv")
    assert best.column("word") == ["we", "left"]
    if name.endswith(".scp"):
        assert best.column("recording") == ["u1", "u1"]


@st.composite
def frame_lattices(draw):
    """Two states to a frame, with blanks, tokens and words."""
    lines, frames = [], draw(st.integers(1, 5))
    scores = np.random.default_rng(draw(st.integers(0, 99)))
    for src in range(2 * frames - 1):
        first = 2 * ((src + 1) // 2) + 1
        for dst in draw(st.sampled_from([[first], [first + 1], [first, first + 1]])):
            token, word = draw(st.sampled_from([(0, 0), (0, 0), (7, 0), (8, 1), (9, 2)]))
            lines.append(f"{src} {dst} {token} {word} {-scores.uniform(0, 3):.4f}")
    final = 2 * frames + 1
    lines += [f"{final - 2} {final} -1 -1 0", f"{final - 1} {final} -1 -1 -0.5", str(final)]
    return k2_format.parse_text("in", "utt", enumerate(lines), Symbols(VOCABULARY), 0.04)


@pytest.mark.parametrize("format", ["kaldi", "kaldi-text", "slf"])
@given(lattice=frame_lattices(), job=st.sampled_from(["convert", "segment", "rescore"]))
def test_k2_lattices_keep_their_word_durations(tmp_path_factory, en_fast, format, lattice, job):
    symbols, path = Symbols(VOCABULARY), tmp_path_factory.mktemp("lattice") / "out"
    if job != "convert":
        (lattice,) = segment_lattices([lattice], symbols, en_fast, rescore=job == "rescore")
    Archive(symbols, 0.04).write([lattice], path, format)
    (again,) = Archive(symbols, 0.04, acoustic_scale=1).read(path)
    assert weights(again, symbols) == pytest.approx(weights(lattice, symbols), abs=1e-4)
    before, after = (best_paths([replace(each, is_aligned=True)], symbols)[0] for each in (lattice, again))
    assert (after.words, after.units.tolist()) == (before.words, before.units.tolist())
    assert (after.start.tolist(), after.end.tolist()) == (before.start.tolist(), before.end.tolist())
    assert again.time[-1] == pytest.approx(lattice.time[-1])


def test_a_k2_word_becomes_one_arc_and_its_blanks_a_pause(cli, cases):
    frames = [(0, 0), (4, 1), (0, 0), (5, 0), (0, 0), (0, 0), (6, 2), (6, 0), (-1, -1)]
    Path("u.fsa.txt").write_text("".join(f"{n} {n + 1} {t} {w} 0\n" for n, (t, w) in enumerate(frames)) + "9\n")
    result = cli("lattice", "convert", "u.fsa.txt", "ark,t:-", *WORDS)
    arcs = [line.split()[2:] for line in result.out.splitlines()[1:5]]
    assert arcs == [["0", "0,0,1"], ["1", "0,0,5_1_6"], ["0", "0,0,1_1"], ["2", "0,0,7_7"]]
    assert "frames last 0.04 s" in result.err


@pytest.mark.parametrize("job", ["segment", "convert", "recompose"])
@pytest.mark.parametrize(
    "arguments",
    [
        ("one.lat", "one.lat"),
        ("ark:one.lat", "ark,t:one.lat"),
        ("scp:one.scp", "one.lat"),
        ("scp:one.scp", "ark:one.scp"),
        ("one.lat", "ark:words.txt"),
        ("one.lat", "out", "--words-out", "words.txt"),
        ("ark:one.lat", "out", "--words-out", "one.lat"),
        ("one.lat", "out", "--words-out", "out"),
        ("one.lat", "ark:out", "--words-out", "./out"),
        ("slf", "slf/"),
        ("twice.txt", "out/", "--format", "slf"),
        ("scp:one.scp", "ark:segments"),
    ],
    ids=" ".join,
)
def test_no_output_replaces_an_input_or_another_output(cli, cases, job, arguments):
    Path("twice.txt").write_text(2 * ("u1" + Path("one.lat").read_text()))
    Path("segments").write_text("u1 talk 0 0.06\n")
    cli("lattice", "convert", "scp:one.scp", "slf/", "--format", "slf", *WORDS)

    def files():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before, result = files(), cli("lattice", job, *arguments, *WORDS)
    assert result.status == 1 and re.search("also an input|two outputs", result.err)
    assert files() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04junk", "in is damaged, or is not a lattice saved with torch.save(fsa.as_dict())\n"),
        (b"u\n0 99999999999 1\n1\n", "up to 2147483647"),
        (b"u\n" + b"1" * (17 << 20), "16 MB"),
        (b"N=2 L=1\nI=0\nI=1 t=900000\nJ=0 S=0 E=1 W=a\n", "10000000 frames"),
        (b"u\r0 1 a\r1\r", "carriage return"),
        (b"u\n0 1 \xfcber\n1\n", "not UTF-8"),
        ("u\n0 1 a\n1\n".encode("utf-16"), "not UTF-8"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_cause_or_limit(cli, content, message):
    Path("in").write_bytes(content)
    assert message in cli("lattice", "convert", "in", "ark,t:out").err and not Path("out").exists()
