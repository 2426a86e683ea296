"""The network that training starts from: one of our models, a pretrained encoder, or nothing."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer

from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.segmenters.neural.inputs import FEATURES
from prosody.segmenters.neural.segmenter import NETWORK_FILE, TOKENIZER_FILE, NeuralLearned, Shape
from prosody.segmenters.settings import READY, NetworkSettings
from prosody.segmenters.stored import stored_parts
from prosody.training.neural import vocabulary
from prosody.training.neural.network import Network
from prosody.training.neural.storage import read_network
from prosody.transcripts.labels import LABELS, output_places

_FOR_OTHER_LANGUAGES = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_OWN_WIDTH, _OWN_LAYERS, _HEAD_SIZE = 64, 2, 32  # where no encoder sets them
_FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}  # by the kind of encoder
_BERTS_NAMES = {
    "merge": "attention.output.dense",
    "attended": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "done": "output.LayerNorm",
}


def _trainable(folder: Path) -> tuple[Path, NeuralLearned, Shape] | None:
    """The files and facts of the model's network, if it has one whose weights can be read back."""
    for name, part in stored_parts(folder, model_folder.read_card(folder)).items():
        if isinstance(part.learned, NeuralLearned) and part.learned.shape and part.learned.features == FEATURES:
            return folder / "parts" / name, part.learned, part.learned.shape
    return None


def encoder_name(settings: NetworkSettings, language: str) -> str | None:
    if settings.encoder != READY:
        return settings.encoder
    return model_folder.ready_for(language) or _FOR_OTHER_LANGUAGES


def our_model(name: str | None, of_the_recipe: Mapping[str, Path]) -> Path | None:
    """Its folder, if the name is that of a model of ours."""
    if not name or name in of_the_recipe:
        return of_the_recipe.get(name or "")
    is_ours = any((folder / name / "model.yaml").is_file() for folder in (model_folder.PACKAGED, Path()))
    return model_folder.find(name) if is_ours else None


def _shape(settings: NetworkSettings, pieces: int, labels: Sequence[str], **sizes: int) -> Shape:
    outputs = sum(LABELS[name].outputs for name in labels)
    return Shape(pieces, settings.window, features=len(FEATURES) + 1, outputs=outputs, slots=settings.slots, **sizes)


def untrained(settings: NetworkSettings, pieces: int, labels: Sequence[str]) -> Network:
    width = settings.width or _OWN_WIDTH
    sizes = {"heads": settings.heads or max(1, width // _HEAD_SIZE), "inner": settings.inner or 2 * width}
    layers = settings.layers or _OWN_LAYERS
    return Network(_shape(settings, pieces, labels, width=width, layers=layers, head_size=_HEAD_SIZE, **sizes))


def with_pieces_of(source: Network, settings: NetworkSettings, labels: Sequence[str]) -> Network:
    """An untrained network of another width, whose pieces are the principal components of the source's."""
    network, pieces = untrained(settings, source.shape.pieces, labels), source.pieces.weight.data[:-1]
    if network.shape.width > source.shape.width:
        raise ProsodyError(f"width must be at most the encoder's, {source.shape.width}")
    centred = pieces - pieces.mean(0)
    network.pieces.weight.data[:-1] = centred @ torch.linalg.eigh(centred.T @ centred)[1][:, -network.shape.width :]
    return network


def from_our_model(folder: Path, settings: NetworkSettings, labels: Sequence[str]) -> tuple[Network, Tokenizer]:
    """It keeps what it has learned of those labels that are wanted again."""
    if not (found := _trainable(folder)):
        raise ProsodyError(f"{folder.name} has no network that can be trained further; name another encoder")
    files, learned, shape = found
    old = read_network(files / NETWORK_FILE, shape)
    if settings.window > old.shape.places:
        raise ProsodyError(f"the window of a network that starts from {folder.name} is at most {old.shape.places}")
    layers, outputs = min(settings.layers or old.shape.layers, old.shape.layers), sum(LABELS[n].outputs for n in labels)
    network = Network(changed(old.shape, places=settings.window, layers=layers, outputs=outputs))
    state, old_state, old_places = network.state_dict(), old.state_dict(), output_places(learned.labels)
    for key, values in state.items():
        if not key.startswith("scores."):
            values.copy_(old_state[key][: len(values)])
            continue
        for label, rows in output_places(labels).items():
            if label in old_places:
                values[rows] = old_state[key][old_places[label]]
    return network, Tokenizer.from_file(str(files / TOKENIZER_FILE))


def from_encoder(
    name: str, settings: NetworkSettings, labels: Sequence[str], counts: Mapping[str, int]
) -> tuple[Network, Tokenizer]:
    from transformers import AutoModel, AutoTokenizer

    bert, theirs = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    config, weights = bert.config, bert.state_dict()
    if config.model_type not in _FIRST_POSITION:
        raise ProsodyError(f"the encoder {name} is no BERT, RoBERTa or XLM-R model")
    tokenizer, kept = vocabulary.pruned(theirs.backend_tokenizer, counts, settings.vocabulary)
    width, heads = config.hidden_size, config.num_attention_heads
    sizes = {"width": width, "heads": heads, "head_size": width // heads, "inner": config.intermediate_size}
    layers = min(settings.layers or config.num_hidden_layers, config.num_hidden_layers)
    network = Network(_shape(settings, len(kept), labels, layers=layers, **sizes))
    pieces = weights["embeddings.word_embeddings.weight"]
    places = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    places = places[_FIRST_POSITION[config.model_type] :][: settings.window + 2]
    network.pieces.weight.data[:-1] = pieces[kept]
    state = {"places": places[1:-1], "edges": pieces[[theirs.cls_token_id, theirs.sep_token_id]] + places[[0, -1]]}
    for kind in ("weight", "bias"):
        state[f"embedded.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for n in range(layers):
            three = [weights[f"encoder.layer.{n}.attention.self.{own}.{kind}"] for own in ("query", "key", "value")]
            state[f"layers.{n}.project.{kind}"] = torch.cat(three)
            for ours, berts in _BERTS_NAMES.items():
                state[f"layers.{n}.{ours}.{kind}"] = weights[f"encoder.layer.{n}.{berts}.{kind}"]
    network.load_state_dict(network.state_dict() | state)
    return network, tokenizer
