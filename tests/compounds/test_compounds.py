from pathlib import Path

import numpy as np
import pytest
from conftest import ctm_text, timed
from hypothesis import assume, given
from hypothesis import strategies as st
from num2words import num2words

import prosody
from prosody.compounds.lattices import recompose
from prosody.compounds.model import load_compounds
from prosody.compounds.numbers import number_parts
from prosody.compounds.selection import rewritten_lexicon, select
from prosody.lattice.graph import build, packed_frames
from prosody.lattice.symbols import Symbols
from prosody.training.estimate import estimate

PARTS = "wir fahren bis zum vier und zwanzigsten mit dem schul bus zur arbeits stelle."
WHOLE = ["wir", "fahren", "bis", "zum", "vierundzwanzigsten", "mit", "dem", "schulbus", "zur", "arbeitsstelle"]


@pytest.fixture(scope="module")
def de():
    return load_compounds()


def chain(words):
    symbols, size = Symbols(), len(words)
    arcs = [
        range(size + 1),
        [*range(1, size + 1), -1],
        [*map(symbols.id_of, words), 0],
        np.ones(size + 1),
        np.arange(size + 1),
    ]
    return build("utt", arcs, 0, packed_frames(np.repeat(np.arange(1, size + 1), 30), [30] * size + [0])), symbols


def test_the_split_command(cli):
    expected = {
        "Haustür": "Haus tür",
        "ARBEITSZIMMER": "ARBEITS ZIMMER",
        "Krankenhausverwaltung": "Kranken haus verwaltung",
        "vierundzwanzigsten": "vier und zwanzigsten",
        "E-Mail-Adresse": "E- Mail- Adresse",
        **{word: word for word in ("Kartoffel", "Lehrerin", "verstehen", "Freundschaft", "und", "2027")},
    }
    assert cli("compound", "split", stdin="\r\n".join(expected).encode()).out == "".join(
        f"{w}\t{parts}\n" for w, parts in expected.items()
    )


@given(
    st.lists(
        st.one_of(st.text(min_size=1, max_size=12), st.sampled_from(["Haus", "tür", "-", "İ", "arbeits"])),
        min_size=1,
        max_size=4,
    )
)
def test_parts_always_spell_the_word(de, pieces):
    (parts,) = de.split(["".join(pieces)])
    assert "".join(parts) == "".join(pieces) and all(parts)


@given(
    st.integers(21, 999_999).filter(lambda number: number > 90 or number % 10), st.sampled_from(["cardinal", "ordinal"])
)
def test_number_words_split_by_rule(number, kind):
    word = num2words(number, lang="de", to=kind)
    assume(not word.startswith(("hundertste", "tausendste")))  # these have one part
    assert "".join(number_parts(word)) == word


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("neunzehnhundertvierundachtzig", ["neunzehn", "hundert", "vier", "und", "achtzig"]),
        ("tausendundeins", ["tausend", "und", "eins"]),
        ("zweihundertdritte", ["zwei", "hundert", "dritte"]),
        *((word, None) for word in ("zwanzig", "zweidrei", "hundertund", "jahrhundert")),
    ],
)
def test_only_what_is_written_as_one_number_has_parts(word, parts):
    assert number_parts(word) == parts


def test_joining_merges_times_and_respects_pauses_and_punctuation(cli, de):
    parts = timed(PARTS)
    Path("parts.ctm").write_text(ctm_text(parts))
    result = cli("compound", "join", "parts.ctm", "--format", "tsv")
    assert result.column("word") == WHOLE
    assert (float(result.rows[4]["start"]), float(result.rows[4]["end"])) == (parts.start[4], parts.end[6])
    assert de.join(timed("mit dem schul. bus")).words == ["mit", "dem", "schul", "bus"]
    assert de.join(prosody.Transcript.from_words(["die", "Haus", "Tür", "und", "das", "Haus,", "Tür"])).words == [
        "die",
        "Haustür",
        "und",
        "das",
        "Haus,",
        "Tür",
    ]


def test_a_compound_never_seen_is_joined_and_plain_neighbours_are_not(de):
    assert "giraffenstation" not in de.joiner.counts.words
    words = ["das", "ist", "die", "neue", "giraffen", "station", "weil", "der", "mann", "tiere", "mag"]
    assert de.join(prosody.Transcript.from_words(words)).words == [*words[:4], "giraffenstation", *words[6:]]


@pytest.mark.parametrize("with_lm", [False, True])
def test_a_compound_arc_has_the_summed_scores_and_frames(de, with_lm):
    lattice, symbols = chain(PARTS.strip(".").split())
    result = recompose(lattice, symbols, de.joiner, estimate([WHOLE[:-1]] * 3) if with_lm else None)
    path = result.best_path()[:-1]
    assert symbols.spell(result.word[path]) == WHOLE
    first, count = result.frames.first[path[4]], result.frames.length[path[4]]
    assert (result.acoustic[path[4]], result.frames.ids[first : first + count].tolist()) == (
        4 + 5 + 6,
        [5] * 30 + [6] * 30 + [7] * 30,
    )


def test_no_sentence_ends_inside_a_compound(cli):
    words = PARTS.strip(".").split()
    Path("in.txt").write_text(
        "utt\n"
        + "".join(f"{n} {n + 1} {word} 1,1,{'_'.join('1' * 30)}\n" for n, word in enumerate(words))
        + f"{len(words)}\n"
    )
    Path("parts.ctm").write_text(ctm_text(timed(PARTS)))
    cli("lattice", "segment", "in.txt", "out.txt", "--compounds", "de", "--language", "en")
    assert cli("lattice", "best-path", "out.txt", "--format", "tsv").column("word") == WHOLE
    assert (
        cli(
            "segment", "parts.ctm", "--compounds", "de", "--language", "en", "--threshold", 1e-5, "--format", "tsv"
        ).column("word")
        == WHOLE
    )
    assert "before adding sentence units" in cli("lattice", "recompose", "out.txt", "again.txt").err


@pytest.mark.parametrize(
    ("rule", "limit", "whole"),
    [
        ("all", None, ""),
        ("phones", 3, "eiweiß"),
        ("frequency", 15, "haustür"),
        ("interdependence", 0.9, "himbeere"),
        ("limited", None, "himbeere"),
    ],
)
def test_bertons_rules(rule, limit, whole):
    splits = {"haustür": ["haus", "tür"], "eiweiß": ["ei", "weiß"], "himbeere": ["him", "beere"]}
    counts = {"haustür": 16, "eiweiß": 2, "himbeere": 9, "haus": 50, "tür": 30, "ei": 9, "weiß": 9, "beere": 1}
    assert set(splits) - set(select(splits, counts, rule, limit)) == set(whole.split())


def test_rewriting_text_and_lexicon(cli):
    lexicon = {
        "arbeitszimmer": [["a", "r", "b", "ai", "t", "s", "ts", "I", "m", "6"]],
        "zimmer": [["ts", "I", "m", "6"]],
    }
    assert rewritten_lexicon(lexicon, {"arbeitszimmer": ["arbeits", "zimmer"]}) == {
        "arbeits": [["a", "r", "b", "ai", "t", "s"]],
        "zimmer": lexicon["zimmer"],
    }
    Path("text.txt").write_text("im arbeitszimmer\nein zimmer\n")
    Path("lexicon.txt").write_text("".join(f"{word} {' '.join(phones[0])}\n" for word, phones in lexicon.items()))
    cli("compound", "rewrite", "text.txt", "out", "--lexicon", "lexicon.txt")
    assert Path("out/text.txt").read_text() == "im arbeits zimmer\nein zimmer\n"
    assert Path("out/lexicon.txt").read_text() == "arbeits a r b ai t s\nzimmer ts I m 6\n"
