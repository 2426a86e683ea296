"""What stands in for LightGBM, SentencePiece and SciPy when a model is applied, against each of them."""

import io
import re
from pathlib import Path

import lightgbm
import numpy as np
import pytest
from conftest import ROOT
from scipy import fft, optimize, stats
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from prosody.acoustics.fourier import fast_size, real_spectrum
from prosody.acoustics.spectrum import _cosines
from prosody.plumbing.logistic import fit_offsets, sigmoid
from prosody.plumbing.sparse_rows import SparseRows
from prosody.scoring.metrics import sign_test
from prosody.segmenters.forest import Forest
from prosody.segmenters.sentence_pieces import piece_tokenizer

STORED = Path(__file__).with_name("format_1") / "parts"
KINDS = {
    "boosted": {"objective": "binary", "num_leaves": 20},
    "stumps": {"objective": "binary", "num_leaves": 2},
    "forest": {"objective": "regression", "boosting": "rf", "bagging_fraction": 0.6, "bagging_freq": 1},
    "a lone leaf": {"objective": "binary", "min_data_in_leaf": 10_000},
}


def random_rows(random, count, gappy):
    """The rows, and the same as a plain matrix. The first `gappy` columns have missing values."""
    dense = random.normal(size=(count, 4)).round(1).astype(np.float32)
    dense[:, :gappy][random.random((count, gappy)) < 0.2] = np.nan
    ones = np.where(random.random((count, 2)) < 0.3, -1, random.integers(0, 3, (count, 2)) + [0, 3])
    return SparseRows(dense, ones, 6), np.hstack([dense, (ones[:, :, None] == np.arange(6)).any(axis=1)])


@pytest.mark.parametrize("kind", KINDS)
def test_trees_score_as_in_lightgbm(kind):
    random = np.random.default_rng(0)
    _, seen = random_rows(random, 2000, gappy=2)
    truth = np.nan_to_num(seen, nan=1) @ random.normal(size=10) + random.normal(size=2000) > 0
    booster = lightgbm.train({"verbose": -1, "num_threads": 1, **KINDS[kind]}, lightgbm.Dataset(seen, truth), 30)
    rows, matrix = random_rows(random, 333, gappy=4)
    expected, forest = booster.predict(matrix, raw_score=kind != "forest"), Forest(booster.model_to_string())
    assert forest.scores(rows) == pytest.approx(expected, abs=1e-12)
    assert forest.scores(matrix) == pytest.approx(expected, abs=1e-12)
    assert forest.scores(matrix[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("field", "damaged"),
    [
        ("left_child", "0 -2 -3"),
        ("right_child", "1 2 -9"),
        ("split_feature", "1 1 5"),
        ("decision_type", "1 2 2"),
        ("threshold", "0.5"),
    ],
)
def test_damaged_trees_are_refused(field, damaged):
    with pytest.raises(ValueError, match="a tree"):
        Forest(re.sub(f"{field}=.*", f"{field}={damaged}", (STORED / "trees/ensemble00.txt").read_text()))


def test_word_pieces_are_those_of_sentencepiece():
    words, trained = (ROOT / "egs/demo/corpus/script.txt").read_text().lower().split(), io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(words[::3]), model_writer=trained, vocab_size=300, hard_vocab_limit=False, minloglevel=2
    )
    words += ["", "<unk>", "<s>", "ﬁnal", "日本語", "cafe\u0301", "a\u00a0 b", "…", "\u200b", "příliš", "größe"]
    for model in (trained.getvalue(), (STORED / "pieces/pieces.model").read_bytes()):
        ours, theirs = piece_tokenizer(model), SentencePieceProcessor(model_proto=model)
        assert [ours.encode(word).tokens[-1:] for word in words] == [
            theirs.encode(word, out_type=str)[-1:] for word in words
        ]
    with pytest.raises(ValueError):
        piece_tokenizer(trained.getvalue()[:1000])


@pytest.mark.parametrize("variance", [0.003, 1.0, 100.0])
def test_the_regression_finds_scipys_optimum(variance):
    random = np.random.default_rng(1)
    rows, matrix = random_rows(random, 3000, gappy=0)
    base = random.normal(size=3000)
    truth = random.random(3000) < sigmoid(base + matrix @ random.normal(size=10))

    def gradient(weights):
        return matrix.T @ (sigmoid(base + matrix @ weights) - truth) + weights / variance

    expected = optimize.root(gradient, np.zeros(10)).x
    assert fit_offsets(rows, base, truth, variance) == pytest.approx(expected, abs=1e-3)
    assert fit_offsets(matrix, base, truth, variance) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("first", "second"), [(0, 1), (3, 3), (2, 12), (900, 1000), (50_000, 51_000)])
def test_the_sign_test_is_scipys(first, second):
    right = np.arange(first + second) < first
    assert sign_test(right, ~right)[2] == pytest.approx(stats.binomtest(first, first + second).pvalue)


def test_the_transforms_are_scipys():
    sizes = [*range(1, 1300), 7_200_001]
    assert list(map(fast_size, sizes)) == [fft.next_fast_len(size, real=True) for size in sizes]
    values = np.random.default_rng(2).normal(size=(5, 20)).astype(np.float32)
    assert real_spectrum(values, 24) == pytest.approx(fft.rfft(values, 24), abs=1e-5)
    assert values @ _cosines(13).T == pytest.approx(fft.dct(values, norm="ortho")[:, :13], abs=1e-5)
