import gzip
import itertools
import json
import math
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import K2_PYTHON, TALK, needs, timed
from hypothesis import given
from hypothesis import strategies as st

from prosody.formats.segments import Segment
from prosody.lattice.archive import Archive
from prosody.lattice.boundaries import LatticeSegmenter, Pruning
from prosody.lattice.graph import build, packed_frames
from prosody.lattice.jobs import best_paths, segment_lattices
from prosody.lattice.rescoring import rescored, without_lm, words_in
from prosody.lattice.streams import streams
from prosody.lattice.symbols import Symbols
from prosody.training.estimate import estimate

TALK_WORDS = timed(TALK)
VOCABULARY = dict(enumerate(dict.fromkeys([*TALK_WORDS.words, "uh", "[noise]"]), 1))


@st.composite
def lattices(draw, key="utt"):
    size = draw(st.integers(1, 4))
    arc = st.tuples(st.integers(0, size - 1), st.integers(1, 2))
    ends = [(n, n + 1) for n in range(size)] + [(a, min(a + step, size)) for a, step in draw(st.lists(arc, max_size=4))]
    words = [draw(st.sampled_from([0, 1, 2, 4, 5, len(VOCABULARY)])) for _ in ends]
    costs = np.random.default_rng(draw(st.integers(0, 99))).uniform(0.1, 4, (2, len(ends) + 1)).astype(np.float32)
    counts = [20 * (b - a) for a, b in ends] + [draw(st.integers(0, 2))]
    frames = packed_frames(1 + np.arange(sum(counts)) % 7, counts)
    return build(key, [*zip(*ends, (size, -1)), [*words, 0], *costs], 0, frames)


def paths(lattice, state=0):
    if state == lattice.states - 1:
        return [[]]
    return [[arc, *rest] for arc in np.flatnonzero(lattice.src == state) for rest in paths(lattice, lattice.dst[arc])]


def weights(lattice, symbols, combine=min):
    """Each word sequence's cost, without boundaries."""
    found = {}
    for path in paths(lattice):
        words = tuple(word for word in symbols.spell(lattice.word[path]) if word not in ("<eps>", "<SU>"))
        found.setdefault(words, []).append(lattice.cost[path].sum())
    return {words: combine(costs) for words, costs in found.items()}


def total(costs):
    return -np.logaddexp.reduce(-np.array(costs))


def talk_lattices(cut=11, rival=True):
    """The talk as two lattices, cut inside a sentence, with a costlier rival for each word."""
    ids, found, segments = {word: n for n, word in VOCABULARY.items()}, [], {}
    for key, part in (("talk-1", TALK_WORDS.take(slice(cut))), ("talk-2", TALK_WORDS.take(slice(cut, None)))):
        edges = np.rint(100 * (np.column_stack([part.start, part.end]).ravel() - part.start[0])).astype(int)
        arcs = [
            (n, n + 1, 0 if n % 2 else ids[part.words[n // 2]], 1.0, 5.0, edges[n + 1] - edges[n])
            for n in range(len(edges) - 1)
        ]
        arcs += [(*arc[:2], ids["uh"], 5.0, 9.0, arc[5]) for arc in arcs[::2]] * rival + [
            (len(edges) - 1, -1, 0, 0.0, 0.0, 0)
        ]
        *columns, counts = zip(*arcs)
        found.append(build(key, columns, 0, packed_frames(np.ones(sum(counts)), counts)))
        segments[key] = Segment("talk", part.start[0], None)
    return found, segments


@pytest.fixture
def files(cli):
    found, segments = talk_lattices()
    Archive(Symbols(VOCABULARY)).write(found, "in.txt", "kaldi-text")
    Symbols(VOCABULARY).write("words.txt")
    Path("segments").write_text("".join(f"{key} talk {place.start} 99\n" for key, place in segments.items()))


@given(lattices("a"), lattices("b"))
def test_posteriors_equal_brute_force_across_the_cut(en_fast, first, second):
    symbols, segmenter = Symbols(VOCABULARY), LatticeSegmenter(en_fast, Pruning(1e3, 200, 500))
    ((stream, _),) = streams([first, second], symbols, {"a": Segment("r", 0, None), "b": Segment("r", 9, None)})
    found = np.concatenate(list(segmenter.log_odds(stream, [np.zeros(len(first)), np.zeros(len(second))])))
    lm, mass = en_fast.parts["hmm_words"].lm, np.zeros((2, len(found)))
    words, cost = symbols.spell(np.append(first.word, second.word)), np.append(first.cost, second.cost)
    cost += [0 if word in ("<eps>", "[noise]") else lm.score(lm.encode([word])[None])[0] for word in words]
    for one, other in itertools.product(paths(first), paths(second)):
        path = [*one, *np.add(other, len(first))]
        spoken = [arc for arc in path if words[arc] not in ("<eps>", "[noise]")]
        for events in itertools.product([0, 1], repeat=len(spoken)):
            ids = np.append(
                [-1] * lm.order,
                lm.encode(["<SU>", *(t for arc, e in zip(spoken, events) for t in [words[arc]] + ["<SU>"] * e)]),
            )
            mass[events, spoken] += math.exp(
                lm.score(np.lib.stride_tricks.sliding_window_view(ids, lm.order))[2:].sum() - cost[path].sum()
            )
    spoken = mass.sum(axis=0) > 0
    assert 1 / (1 + np.exp(-found[spoken])) == pytest.approx(mass[1, spoken] / mass[:, spoken].sum(axis=0), abs=1e-4)


@given(lattices())
def test_word_paths_keep_their_best_weight_or_their_sum(en_fast, lattice):
    for keep_sums, combine in ((False, min), (True, total)):
        (result,) = segment_lattices([lattice], symbols := Symbols(VOCABULARY), en_fast, keep_sums=keep_sums)
        assert weights(result, symbols, combine) == pytest.approx(weights(lattice, symbols, combine))
        assert (result.word == symbols.id_of("<SU>")).sum() == np.isin(lattice.word, [1, 2, 4, 5]).sum()


@pytest.mark.parametrize("name", ["en", "en_fast"])
def test_a_single_path_gets_the_models_own_posteriors(request, name):
    model, (found, segments), symbols = (request.getfixturevalue(name), talk_lattices(rival=False), Symbols(VOCABULARY))
    (best,) = best_paths(list(segment_lattices(found, symbols, model, segments)), symbols, segments)
    assert (best.words, best.start.tolist(), best.end.tolist()) == (
        TALK_WORDS.words,
        TALK_WORDS.start.tolist(),
        TALK_WORDS.end.tolist(),
    )
    assert best.su_prob == pytest.approx(model.segment(TALK_WORDS).su_prob, abs=1e-3)
    assert not best.su[10], "a sentence does not end because its lattice does"


@pytest.mark.parametrize(
    ("format", "compact"),
    [
        ("kaldi", True),
        ("kaldi", False),
        ("kaldi-text", True),
        ("kaldi-text", False),
        ("slf", True),
        ("k2", True),
        ("k2-text", True),
    ],
)
@given(lattice=lattices())
def test_every_format_keeps_weights_and_times(tmp_path_factory, format, compact, lattice):
    symbols, path = Symbols(VOCABULARY), tmp_path_factory.mktemp("lattice") / "out.gz"
    Archive(symbols, 0.01, compact=compact).write([lattice], path, format)
    (again,) = (archive := Archive(symbols, 0.01)).read(path)
    assert (archive.format, archive.compact) == (format, compact)
    assert weights(again, symbols, total) == pytest.approx(weights(lattice, symbols, total), abs=1e-4)
    before, after = (best_paths([each], symbols)[0] for each in (lattice, again))
    assert (after.words, after.start.tolist()) == (before.words, before.start.tolist())
    if format.startswith("kaldi"):
        frames = [
            [
                i
                for arc in each.best_path()
                for i in each.frames.ids[each.frames.first[arc] :][: each.frames.length[arc]]
            ]
            for each in (lattice, again)
        ]
        assert frames[0] == frames[1] and after.end.tolist() == before.end.tolist()


@given(lattices())
def test_an_lm_is_put_in_and_taken_out_exactly(lattice):
    symbols, lm = Symbols(VOCABULARY), estimate([TALK_WORDS.words[:6], TALK_WORDS.words[3:]], 3)
    with_lm = rescored(lattice, words_in(lm, lattice, symbols), lm)
    for words, cost in weights(with_lm, symbols).items():
        ids = np.append([-1], lm.encode(["<s>", *(word for word in words if word != "[noise]"), "</s>"]))
        assert cost == pytest.approx(
            weights(lattice, symbols)[words] - lm.score(np.lib.stride_tricks.sliding_window_view(ids, 3)).sum(),
            abs=1e-4,
        )
    kept = weights(without_lm(with_lm, words_in(lm, with_lm, symbols), lm)[0], symbols)
    assert kept == pytest.approx({words: weights(lattice, symbols)[words] for words in kept}, abs=1e-4)


def test_rescoring_can_change_the_words(en_fast):
    found, segments = talk_lattices()
    wrong = replace(
        found[0],
        graph=np.where(found[0].src == 8, np.where(found[0].word == len(VOCABULARY) - 1, 0.0, 9.0), found[0].graph),
    )
    for rescore, word in ((False, "uh"), (True, "you")):
        results = list(
            segment_lattices([wrong, found[1]], symbols := Symbols(VOCABULARY), en_fast, segments, rescore=rescore)
        )
        best = best_paths(results, symbols, segments)[0]
        assert best.words[3:5] == ["thank", word] and best.su[2]


def test_a_dense_lattice_expands_within_bounds(en_fast):
    src, word = np.repeat(np.arange(200), 20), np.tile(np.arange(1, 21), 200)
    dense = build("dense", [[*src, 200], [*(src + 1), -1], [*word, 0], np.zeros(4001), np.zeros(4001)], 0)
    (result,) = segment_lattices([dense], Symbols(VOCABULARY), en_fast, rescore=True)
    assert len(result) <= 65 * len(dense)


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


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("VERSION=1.0\nbase=10\nNODES=3 LINKS=3\nI=0 time=0\nI=1 time=0.5 WORD=it\\'s\nI=2 time=0.9 W=!NULL\n"
         "J=0 START=0 END=1 acoustic=-1 language=-1\nJ=1 S=1 E=2\nJ=2 S=0 E=2 W=\"no\" a=-3\n",
         [("it's", 0, 0.5)]),
        ("# Lattice generated by PocketSphinx\nstart=2\nend=0\nN=4 L=4\nI=0 t=0.9 W=sir\n"
         "I=1 t=0.2 W=yes\nI=2 t=0 W=!SENT_START\nI=3 t=0.2 W=no\n"
         "J=0 S=2 E=1 a=-5 p=0.8\nJ=1 S=1 E=0 a=-90 p=0.8\nJ=2 S=2 E=3 a=-5 p=0.2\nJ=3 S=3 E=0 a=-1 p=0.2\n",
         [("yes", 0.2, 0.9), ("sir", 0.9, 0.91)]),
        ("0 1 0 0 0\n1 2 7 [ 1 2 ] -0.5\n2 3 8 0 0\n3 4 0 0 0\n4 5 -1 -1 0\n5\n",
         [("good", 0.04, 0.08), ("morning", 0.08, 0.12)]),
    ],
    ids=["htk", "pocketsphinx", "k2 with ragged labels"],
)  # fmt: skip
def test_where_each_format_puts_its_words(tmp_path, content, words):
    (tmp_path / "in").write_text(content)
    archive = Archive(Symbols(VOCABULARY))
    (best,) = best_paths(archive.read(tmp_path / "in"), archive.symbols)
    assert list(zip(best.words, best.start.tolist(), best.end.tolist())) == words


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"u\n0 1 1\n1 0 1\n1\n\n", "cycle"),
        (b"u\n0 1 1 nan,0,\n1\n\n", "NaN"),
        (b"u\n0 1 1\n1 2 1\n", "no path"),
        (b"u\n0 1 1 0,0,1_x\n1\n", "line 2"),
        (b"u\n0 99999999999999 1\n1\n", "line 2"),
        (b"N=99999999999 L=1\nI=0\nI=1\nJ=0 S=0 E=1\n", "cut short"),
        (b"N=1 L=1\nI=0\nJ=0 S=0 E=7\n", "does not define"),
        (b"0 1 5 1 0.0\n", "cut short"),
        (b"PK\x03\x04junk", "torch.save"),
        (b"u \xd6\xfd\xb2\x7e\x06\x00", "cut short"),
    ],
)
def test_bad_lattices_get_a_clear_error(cli, content, message):
    Path("in").write_bytes(content)
    result = cli("lattice", "convert", "in", "out")
    assert result.status == 1 and message in result.err and not Path("out").exists()


def test_no_truncation_of_a_binary_archive_passes_for_whole(cli, files):
    cli("lattice", "convert", "in.txt", "ark:in.ark")
    whole = Path("in.ark").read_bytes()
    for size in range(20, whole.index(b"talk-2"), 97):
        Path("cut.ark").write_bytes(whole[:size])
        assert "cut short" in cli("lattice", "convert", "cut.ark", "out").err


def test_a_saved_tensor_file_cannot_run_code(cli):
    import os

    import torch

    class Trap:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    torch.save({"arcs": Trap()}, "trap.pt")
    assert "mkdir" in cli("lattice", "convert", "trap.pt", "out").err and not Path("ran").exists()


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
    marked = [word for row in ours for word in [row["word"]] + ["<SU>"] * (row["su"] != "-")]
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
    marked = [word for row in ours for word in [row["word"]] + ["<SU>"] * (row["su"] != "-")]
    assert Symbols.read("new.txt").spell(np.array(theirs[0] + theirs[1])) == marked and "<SU>" in marked
    assert float(ours[2]["end"]) == pytest.approx(TALK_WORDS.end[2] - TALK_WORDS.start[0])
    assert float(ours[10]["start"]) == pytest.approx(TALK_WORDS.start[10] - TALK_WORDS.start[0])
