"""Fine-tuning the encoder."""

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

from prosody.errors import ProsodyError
from prosody.segmenters.base import Settings
from prosody.segmenters.neural import BOUNDARY, CASE, COMMA, TYPE, batches
from prosody.segmenters.neural.inputs import FEATURES, Splitter, scaled_features
from prosody.segmenters.neural.network import Network, export
from prosody.segmenters.training import TrainingData
from prosody.threads import thread_count
from prosody.torch_device import fast_dtype, pick_device
from prosody.transcript import Array, Unit

_SPECIAL = ["[UNK]", "[CLS]", "[SEP]"]
_COMMON_PIECES = 20000  # BERT's vocabulary is in order of frequency
_SIDE_TASKS = 0.4
_NEW_LAYERS_RATE = 8  # times the encoder's learning rate


def _tokenizer(pieces: list[str]) -> Tokenizer:
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    # Apostrophes and hyphens inside words would be pieces of their own: a tenth more work, for nothing.
    joins = normalizers.Replace(Regex("_"), ""), normalizers.Replace(Regex("'|-(?=.)"), " ")
    tokenizer.normalizer = normalizers.Sequence([normalizers.BertNormalizer(), *joins])
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def _encoder(settings: Settings, tokens: list[str]) -> tuple[Any, list[str]]:
    """The encoder and its pieces. From scratch, it is tiny and its pieces are the words seen twice."""
    if name := settings["encoder"]:
        tokenizer, bert = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
        if not isinstance(bert, BertModel) or "[UNK]" not in tokenizer.get_vocab():
            raise ProsodyError(f"the encoder {name} is not a BERT model with word pieces")
        return bert, tokenizer.convert_ids_to_tokens(range(tokenizer.vocab_size))
    words, counts = np.unique(tokens, return_counts=True)
    pieces = _SPECIAL + words[counts > 1].tolist()
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=64,
        num_hidden_layers=settings["layers"],
        num_attention_heads=2,
        intermediate_size=128,
    )
    return BertModel(config), pieces


def _kept_pieces(pieces: list[str], tokens: list[str]) -> list[int]:
    """Common Latin pieces, word endings, and whatever the training words need."""
    used = set(Splitter(_tokenizer(pieces))(sorted(set(tokens))).ids.tolist())
    return [
        number
        for number, piece in enumerate(pieces)
        if number in used
        or piece == "[UNK]"
        or (piece.isascii() and not piece.startswith("[") and (number < _COMMON_PIECES or piece.startswith("##")))
    ]


def _moments(data: TrainingData) -> Array:
    """Each input's mean and deviation. One never seen gets an infinite deviation, which silences it."""
    values = np.ma.masked_invalid(
        np.concatenate([scaled_features(e.observation, FEATURES, 0, 2000) for e in data.train])
    )
    deviation = np.maximum(values.std(axis=0), 0.1).filled(np.inf)
    return np.array([[*values.mean(axis=0).filled(0), 0], [*deviation, 0.3]])


def _loss(outputs: Tensor, table: Tensor, teacher: Tensor | None) -> Tensor:
    """Summed over words. With a teacher, each target is half the label and half the teacher's belief."""
    total = outputs.new_zeros(())
    for column, place in enumerate((BOUNDARY, TYPE, COMMA, CASE)):
        known = table[:, column] >= 0
        scores, truth = outputs[known][:, place], table[known, column]
        if isinstance(place, int):
            target = truth.float() if teacher is None else (truth + teacher[known][:, place].sigmoid()) / 2
            loss = functional.binary_cross_entropy_with_logits(scores, target, reduction="sum")
        else:
            target = functional.one_hot(truth, scores.shape[1]).float()
            target = target if teacher is None else (target + teacher[known][:, place].softmax(-1)) / 2
            loss = functional.cross_entropy(scores, target, reduction="sum")
        total = total + loss * (_SIDE_TASKS if column else 1)
    return total


def _forward(network: Network, batch: batches.Batch, device: torch.device) -> tuple[list[Tensor], Tensor]:
    ids, features, table = (torch.from_numpy(array).to(device) for array in batch)
    dtype = fast_dtype(device)
    with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
        outputs = network(ids, features.float())
    return [output.flatten(0, 1) for output in outputs], table.flatten(0, 1).long()


def _report(network: Network, data: TrainingData, split: Splitter, window: int, device: torch.device) -> str:
    """F on a sample of each development set, at each exit."""
    network.eval()
    figures = []
    for dataset in dict.fromkeys(example.dataset for example in data.dev):
        chosen = [e for e in data.dev if e.dataset == dataset]
        arrays = [
            np.concatenate(a) for a in zip(*(batches.encode(e.reference, e.observation, split, 0) for e in chosen))
        ]
        if not (count := len(arrays[0]) // window):
            continue
        ids, features, table = (
            a[: count * window].reshape(count, window, *a.shape[1:])[:: count // 200 + 1] for a in arrays
        )
        with torch.no_grad():
            outputs, truth = _forward(network, (ids, features, table), device)
        for depth, output in zip(network.exits, outputs):
            said, right = output[truth[:, 0] >= 0, BOUNDARY] > -0.3, truth[truth[:, 0] >= 0, 0] == 1
            figures.append(f"{dataset}@{depth} {200 * (said & right).sum() / (said.sum() + right.sum() + 1e-9):.1f}")
    network.train()
    return ", ".join(figures)


def fit(settings: Settings, data: TrainingData, folder: Path) -> Settings:
    """Train, and write the network, tokenizer and spellings. Returns the settings that applying needs."""
    torch.manual_seed(data.seed)
    torch.set_num_threads(thread_count())
    random, device = np.random.default_rng(data.seed), pick_device()
    tokens = [token for example in data.train for token in example.observation.tokens]
    bert, pieces = _encoder(settings, tokens)
    kept = _kept_pieces(pieces, tokens)
    tokenizer = _tokenizer([pieces[number] for number in kept])
    split, moments = Splitter(tokenizer), _moments(data)
    exits = sorted({settings["keep_layers"] or settings["layers"], settings["layers"]})
    network = Network(bert, kept, [pieces.index(edge) for edge in _SPECIAL[1:]], exits, moments).to(device).train()
    new = {p for module in (network.prosody, network.heads) for p in module.parameters()}
    rates = settings["learning_rate"], settings["learning_rate"] * _NEW_LAYERS_RATE
    groups = [[p for p in network.parameters() if p.requires_grad and (p in new) == is_new] for is_new in (False, True)]
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    began = time.monotonic()
    for number in range(settings["epochs"]):
        work = batches.epoch(data, settings, split, random)
        for step, batch in enumerate(work):
            progress = (number + (step + 1) / len(work)) / settings["epochs"]
            for group, rate in zip(optimiser.param_groups, rates):
                group["lr"] = rate * min(progress / 0.03, (1.005 - progress) / 0.7, 1)
            outputs, table = _forward(network, batch, device)
            loss = _loss(outputs[-1], table, None)
            if len(outputs) > 1:
                loss = loss + _loss(outputs[0], table, outputs[-1].detach())
            optimiser.zero_grad()
            (loss / settings["batch_pieces"]).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            if step % 100 == 99:
                left = (time.monotonic() - began) * (1 / progress - 1) / 60
                print(f"epoch {number + 1}: batch {step + 1} of {len(work)}, {left:.0f} minutes left", flush=True)
        print(f"epoch {number + 1}: dev F {_report(network, data, split, settings['window'], device)}", flush=True)
    torch.save(network.state_dict(), data.scratch / "weights.pt")
    export(network, settings["window"], folder / "network.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    own = [example for example in data.train if example.dataset not in settings["other_style"]]
    (folder / "spellings.json").write_text(json.dumps(batches.special_spellings(own)))
    units = {int(unit) for example in own for unit in np.unique(example.reference.units)}
    return {
        "features": FEATURES,
        "types": sorted(units - {Unit.NONE, Unit.UNTYPED}) or [int(Unit.STATEMENT)],
        "has_marks": any(example.reference.text is not None for example in own),
    }
