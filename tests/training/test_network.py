"""The network against the encoders that it starts from, and against its own file."""

import numpy as np
import pytest
import torch
from transformers import AutoModel, BertConfig, BertTokenizer, RobertaConfig

from prosody.plumbing.onnx_session import open_network
from prosody.segmenters.neural.inputs import PieceEncoder
from prosody.segmenters.neural.segmenter import Shape
from prosody.segmenters.settings import NetworkSettings
from prosody.training.neural import starting, storage, vocabulary
from prosody.training.neural.network import Network, visible_in_chunks
from prosody.training.neural.pruning import narrowed
from prosody.training.neural.windows import Batch

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "we", "walk", "home", "##ed", "##s", "é"]
SHAPE = Shape(pieces=50, places=16, width=32, layers=2, heads=4, head_size=8, inner=64, features=5, outputs=3, slots=3)


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Network(SHAPE)
    for weights in network.parameters():
        weights.data += 0.1 * torch.randn_like(weights)
    network.pieces.weight.data[-1] = 0
    return network


@pytest.fixture
def batch():
    torch.manual_seed(1)
    features = torch.randn(40, 16, 5)
    return Batch(torch.randint(51, (40, 16, 3)), features.masked_fill(features > 1, torch.nan), None)


@pytest.mark.parametrize("kind", [BertConfig, RobertaConfig])
def test_it_starts_with_the_encoders_own_states(kind, tmp_path):
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    encoder = AutoModel.from_config(
        kind(vocab_size=len(PIECES), initializer_range=0.3, layer_norm_eps=1e-5, **sizes)
    ).eval()
    encoder.save_pretrained(tmp_path)
    BertTokenizer({piece: number for number, piece in enumerate(PIECES)}).save_pretrained(tmp_path)
    words = "we walked home we walks home".split()
    settings = NetworkSettings(window=8, margin=1)
    network, tokenizer = starting.from_encoder(str(tmp_path), settings, ["boundary"], dict.fromkeys(words, 1))
    network.into_encoder.weight.data.zero_()
    ours = network(torch.tensor(PieceEncoder(tokenizer)(words).ids[None]), torch.zeros(1, 8, network.shape.features))
    theirs = encoder(torch.tensor([[2, 5, 6, 8, 7, 5, 6, 9, 7, 3]])).last_hidden_state[:, 1:-1]
    assert torch.allclose(ours.top, theirs, atol=1e-4)


def test_its_file_gives_its_outputs_and_its_weights_back(network, batch, tmp_path):
    storage.write_network(network, path := tmp_path / "network.onnx")
    expected = network(batch.ids, batch.features).outputs.detach().numpy()
    (run,) = open_network(path).run(None, {"ids": batch.ids.numpy(), "features": batch.features.numpy()})
    read = storage.read_network(path, SHAPE)(batch.ids, batch.features).outputs.detach().numpy()
    assert max(np.abs(found - expected).mean() for found in (run, read)) < 0.05 * expected.std()


def losses(network, batch):
    yield network(batch.ids, batch.features).outputs.square().mean()


def test_narrowing_gives_a_units_work_to_its_twin(network, batch):
    for layer in network.layers:
        layer.widen.weight.data[1::2], layer.widen.bias.data[1::2] = layer.widen.weight[::2], layer.widen.bias[::2]
    expected = network(batch.ids, batch.features).outputs
    smaller = narrowed(network, losses(network, batch), heads=4, inner=48)
    assert (smaller(batch.ids, batch.features).outputs - expected).abs().mean() < 0.01 * expected.std()


def test_narrowing_drops_the_heads_and_units_that_do_nothing(network, batch):
    for layer in network.layers:
        layer.merge.weight.data[:, 8:16] = layer.narrow.weight.data[:, ::2] = 0
    expected = network(batch.ids, batch.features).outputs
    smaller = narrowed(network, losses(network, batch), heads=3, inner=32)
    assert torch.allclose(smaller(batch.ids, batch.features).outputs, expected, atol=1e-3)


def test_in_chunks_no_word_sees_a_later_chunk(network, batch):
    whole = network(batch.ids, batch.features, visible_in_chunks(16, 4, "cpu")).outputs
    begun = network(batch.ids[:, :8], batch.features[:, :8], visible_in_chunks(8, 4, "cpu")).outputs
    assert torch.allclose(whole[:, :8], begun, atol=1e-5)


def test_a_words_first_and_last_pieces_have_their_own_slots():
    encode, empty = PieceEncoder(vocabulary.word_pieces(PIECES), slots=3), len(PIECES)
    assert encode(["walk", "walked", "walkededs"]).ids.tolist() == [[6, empty, empty], [6, empty, 8], [6, 8, 9]]


def test_a_pruned_vocabulary_keeps_its_letters_and_the_most_used_pieces():
    tokenizer, _ = vocabulary.pruned(vocabulary.word_pieces(PIECES), {"home": 9, "we": 1}, size=4)
    assert set(tokenizer.get_vocab()) == {"[UNK]", "##s", "é", "home"}
