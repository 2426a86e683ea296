"""k2's lattices: as text, as `torch.save(fsa.as_dict())` wrote them, and as `k2.Fsa` objects.

Scores are negated costs, arcs into the one final state have the label -1, and words are `aux_labels`. Each
other arc of a transducer is a frame, except the `<SU>` arcs and their bypasses. An acceptor has no times.
"""

import io
import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from prosody.lattice.chains import split_chains, with_frames
from prosody.lattice.graph import Frames, Lattice, build
from prosody.lattice.symbols import Symbols
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError, at_line

FRAME_SHIFT = 0.04  # icefall's models
LOST_WORDS = "k2.to_str_simple leaves out ragged word labels, which k2.to_str and fsa.as_dict() keep"
_SRC, _DST, _LABEL, _SCORE = range(_ARC_COLUMNS := 4)  # a score is the bits of a float
_TELLING_ARCS, _MOSTLY = 8, 0.6
_NO_FRAME = 1 << 30  # the label of an arc from another format that takes no time
_STORAGES = {"IntStorage": "<i4", "LongStorage": "<i8", "FloatStorage": "<f4", "DoubleStorage": "<f8"}


def _lattice(
    key: str,
    arcs: Array,
    score: Array,
    words: tuple[Array, Array] | None,
    graph: Array | None,
    symbols: Symbols,
    shift: float,
) -> Lattice:
    """`arcs` has the columns src, dst and label. `words` holds each arc's number of words, and all of them."""
    src, dst, label = arcs.T.astype(np.int64)
    count, values = words or (np.ones(len(src), np.int64), label)
    if len(count) != len(src) or count.sum() != len(values) or (count < 0).any() or (dst < 0).any():
        raise ProsodyError(f"the lattice {key} has arcs and aux_labels that do not match")
    owner = np.repeat(np.arange(len(src)), count)[values > 0]
    values = values[values > 0]
    graph = np.zeros(len(src)) if graph is None else 0 - graph.astype(float)
    # An arc with several words, or a final arc with one, is followed by a new arc for each word it cannot hold.
    later = (np.diff(owner, prepend=-1) == 0) | (label[owner] == -1)
    word, dst = np.zeros(len(src), np.int64), np.where(label == -1, -1, dst)
    word[owner[~later]] = values[~later]
    added: list[tuple[int, int, int]] = []
    fresh = max(src.max(initial=0), dst.max(initial=0)) + 1
    for arc, value in zip(owner[later][::-1].tolist(), values[later][::-1].tolist()):
        if dst[arc] == -1:
            dst[arc], fresh = fresh, fresh + 1
            added.append((dst[arc], -1, 0))
        added.append((fresh, dst[arc], value))
        dst[arc], fresh = fresh, fresh + 1
    extra = np.array(added, np.int64).reshape(-1, 3).T
    is_frame = (label != -1) & (label != _NO_FRAME) & ~np.isin(src, src[word == symbols.boundary]) & (words is not None)
    nothing = np.zeros(len(added))
    columns = [np.append(*pair) for pair in zip((src, dst, word, graph, 0 - score - graph), (*extra, nothing, nothing))]
    frames = Frames(label.astype(np.int32), np.arange(len(columns[0])), np.append(is_frame, nothing).astype(np.int64))
    lattice = build(key, columns, 0, frames, shift, acoustic_scale=1.0, blank=0 if words else None)
    if words is None and _has_only_tokens(lattice, symbols):
        raise ProsodyError(f"the lattice {key} has a token for each frame, and no words (aux_labels); {LOST_WORDS}")
    return lattice


def _has_only_tokens(acceptor: Lattice, symbols: Symbols) -> bool:
    """Whether most labels are blanks or repeats, as a CTC model's frames are and words are not."""
    labels = acceptor.word[acceptor.best_path()[:-1]]
    if len(labels) < _TELLING_ARCS or (acceptor.word == symbols.boundary).any():
        return False
    return bool(np.mean((labels == 0) | (labels == np.roll(labels, 1))) > _MOSTLY)


def _word_labels(plain: list[list[str]], ragged: list[list[str]]) -> tuple[Array, Array]:
    """Each arc's number of words, and all of them.

    `k2.to_str` prints the plain attributes and then the ragged ones, each sorted by name and without it. So
    `aux_labels` is the first of one kind or of the other; beside tokens or frame numbers, words are the fewer.
    """
    columns = [
        (np.array(list(map(len, column)), np.int64), np.array(list(chain.from_iterable(column)), np.int32))
        for column in ([ragged] if plain == ragged else [ragged, plain])
    ]
    return min(columns, key=lambda column: np.count_nonzero(column[1] > 0) or np.inf)


def parse_text(name: object, key: str, lines: Iterable[tuple[int, str]], symbols: Symbols, shift: float) -> Lattice:
    """`src dst label [aux ...] [[ ragged ] ...] score`, and a last line with the final state."""
    rows, scores = [], []
    plain, ragged = [], []  # each arc's first attribute of either kind
    has_words, final, number = False, None, 0
    try:
        for number, line in lines:  # noqa: B007 (the error names the line)
            if len(fields := line.split()) == 1:
                final = int(fields[0])
            elif fields:
                scores.append(float(fields.pop()))
                first_list = None
                if "[" in line:
                    before, _, lists = line.partition("[")
                    fields, first_list = before.split(), lists[: lists.index("]")].split()
                src, dst, label, *others = fields
                rows.append((int(src), int(dst), int(label)))
                plain.append(others[:1] or first_list or [])
                ragged.append(others[:1] if first_list is None else first_list)
                has_words = has_words or bool(others) or first_list is not None
        arcs = np.array(rows, np.int32).reshape(-1, 3)
        words = _word_labels(plain, ragged) if has_words else None
    except UnicodeDecodeError:
        raise
    except (ValueError, OverflowError):
        raise at_line(name, number, "expected `src dst label [aux_labels] score`, as k2.to_str(fsa) writes") from None
    if rows and final is None:
        raise ProsodyError(f"{name} lacks its last line, the final state; was it cut short?")
    return _lattice(key, arcs, np.array(scores), words, None, symbols, shift)


class _Ragged:
    """Stands in for k2.RaggedTensor, whose state is (row splits, "row_ids1", values)."""

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        row_splits, *_, self.values = state
        self.counts = np.diff(row_splits)


def _tensor(storage: Array, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: Any) -> Array:
    if np.prod(shape, dtype=float) > len(storage):
        raise ValueError("a tensor is larger than its storage")
    return storage[offset + sum(index * stride for index, stride in zip(np.indices(shape), strides))]


class _TensorUnpickler(pickle.Unpickler):
    """Reads torch's files without torch, and without running anything that they name."""

    def __init__(self, name: object, archive: zipfile.ZipFile) -> None:
        self._name, self._archive = name, archive
        self._folder = next(part for part in archive.namelist() if part.endswith("/data.pkl")).removesuffix("data.pkl")
        super().__init__(io.BytesIO(archive.read(self._folder + "data.pkl")))

    def find_class(self, module: str, name: str) -> Any:
        known = {"_rebuild_tensor_v2": _tensor, "OrderedDict": OrderedDict, "RaggedTensor": _Ragged, **_STORAGES}
        if name not in known:
            raise ProsodyError(f"{self._name} holds a {module}.{name}; save only the tensors of fsa.as_dict()")
        return known[name]

    def persistent_load(self, pid: Any) -> Array:
        _, dtype, member, *_ = pid
        return np.frombuffer(self._archive.read(f"{self._folder}data/{member}"), dtype)


def from_dict(key: str, saved: Mapping[str, Any], symbols: Symbols, shift: float) -> Iterator[Lattice]:
    """From `fsa.as_dict()`. The members of an FsaVec get the keys KEY-0, KEY-1 and so on."""

    def array(value: Any) -> Array:
        return np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)

    arcs, aux = array(saved["arcs"]), saved.get("aux_labels")
    edges = np.array([0, len(arcs)])
    if arcs.ndim == 1:  # an FsaVec: the count, a 0, two sets of row splits, then the arcs
        size = int(arcs[0])
        _, _, edges, arcs = np.split(arcs, np.cumsum([2, size + 1, size + 1]))
        arcs = arcs.reshape(-1, _ARC_COLUMNS)
    if isinstance(aux, _Ragged):
        counts, values = aux.counts, aux.values
    elif hasattr(aux, "num_axes"):
        counts, values = np.diff(array(aux.shape.row_splits(1))), array(aux.values)  # type: ignore[union-attr]
    else:
        counts, values = np.ones(len(arcs), np.int64), arcs[:, _LABEL] if aux is None else array(aux)
    places = np.append(0, np.cumsum(counts))
    score = np.ascontiguousarray(arcs[:, _SCORE], np.int32).view(np.float32)
    for number, (low, high) in enumerate(zip(edges, edges[1:])):
        words = None if aux is None else (counts[low:high], values[places[low] : places[high]])
        graph = array(saved["lm_scores"])[low:high] if "lm_scores" in saved else None
        name = key if len(edges) == 2 else f"{key}-{number}"
        yield _lattice(name, arcs[low:high, :_SCORE], score[low:high], words, graph, symbols, shift)


def parse_saved(name: object, key: str, content: bytes, symbols: Symbols, shift: float) -> list[Lattice]:
    """One Fsa or FsaVec, or a dictionary of them by key."""
    try:
        saved = _TensorUnpickler(name, zipfile.ZipFile(io.BytesIO(content))).load()
        entries = {key: saved} if "arcs" in saved else saved
        return [lattice for own, entry in entries.items() for lattice in from_dict(str(own), entry, symbols, shift)]
    except ProsodyError:
        raise
    except Exception:  # unpickling can fail in any way
        raise ProsodyError(f"{name} is damaged, or is not a lattice saved with torch.save(fsa.as_dict())") from None


def to_arrays(lattice: Lattice, symbols: Symbols, shift: float) -> dict[str, Array]:
    """The entries of `as_dict()`, as arrays. Without word times the lattice becomes an acceptor of words."""
    mark = symbols.boundary
    is_acceptor = lattice.blank is None and not (lattice.is_aligned and lattice.time.any())
    if lattice.blank is None and not is_acceptor:
        lattice = with_frames(lattice, shift)
        ids, first, length = lattice.frames  # a pause's frames become blanks
        pauses = Frames(
            np.append(ids, np.zeros(length.max(), np.int32)), np.where(lattice.word, first, len(ids)), length
        )
        lattice = split_chains(replace(lattice, frames=pauses), shift)
    final = lattice.dst == lattice.states - 1
    token = lattice.first_frames(_NO_FRAME)
    token = np.where(np.isin(lattice.src, lattice.src[lattice.word == mark]) & (token == _NO_FRAME), 0, token)
    label = np.where(final, -1, lattice.word if is_acceptor else token)
    score = (0 - lattice.cost).astype(np.float32)
    arrays = {"arcs": np.column_stack([lattice.src, lattice.dst, label, score.view(np.int32)]).astype(np.int32)}
    if not is_acceptor:
        arrays["aux_labels"] = np.where(final, -1, lattice.word).astype(np.int32)
    return arrays | {"lm_scores": (0 - lattice.graph).astype(np.float32)}


def to_dict(lattice: Lattice, symbols: Symbols, shift: float) -> dict[str, Any]:
    """What `k2.Fsa.from_dict` takes."""
    try:
        import torch
    except ImportError:
        raise ProsodyError("writing saved k2 lattices needs torch; install it, or pass --format k2-text") from None
    return {name: torch.from_numpy(values) for name, values in to_arrays(lattice, symbols, shift).items()}


def render_text(lattice: Lattice, symbols: Symbols, shift: float) -> bytes:
    arrays = to_arrays(lattice, symbols, shift)
    arcs = arrays["arcs"]
    labels = np.column_stack([arcs[:, :_SCORE], *([arrays["aux_labels"]] if "aux_labels" in arrays else [])]).tolist()
    scores = arcs[:, _SCORE].copy().view(np.float32).tolist()
    lines = [" ".join(map(str, row)) + f" {score:.9g}\n" for row, score in zip(labels, scores)]
    return "".join([*lines, f"{arcs[:, _DST].max()}\n"] if lines else []).encode()
