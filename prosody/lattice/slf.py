"""HTK's standard lattice format, and PocketSphinx's variant of it."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from prosody.lattice.graph import Lattice, build
from prosody.lattice.symbols import Symbols, spoken_token
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError, at_line

_SHORT = {
    "UTTERANCE": "U", "NODES": "N", "LINKS": "L", "time": "t", "WORD": "W", "START": "S", "END": "E",
    "acoustic": "a", "language": "l", "posterior": "p", "pronunciation": "r", "SUBLAT": "sublattice",
}  # fmt: skip
_FIELD = re.compile(r"""(\w+)\s*=\s*("(?:\\.|[^"\\])*"(?!\S)|'(?:\\.|[^'\\=])*'(?!\S)|(?:\\.|\S)*)""")
_ESCAPE = re.compile(rb"\\(?:(?P<octal>[0-3][0-7]{2})|(?P<plain>.))")
_SPHINX_SCALE, _SPHINX_POSTERIOR_SCALE = 1 / 9.5, 1 / 20  # of acoustics, in its search and in its posteriors
_SPHINX_FRAME = 0.01  # seconds
_MAX_BYTES = 131  # HTK reads a word or a key into a buffer of this size
_MAX_SECONDS = 10**10
NULL = "!NULL"


class _Node(NamedTuple):
    time: float
    word: str | None


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape["octal"], 8)]) if escape["octal"] else escape["plain"]


def _unquoted(text: str, quotes: str) -> str:
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in quotes else text
    if "\\" not in text:
        return text
    return _ESCAPE.sub(_unescaped, text.encode()).decode()


def _quoted(word: str) -> str:
    if len(word.encode()) > _MAX_BYTES:
        raise ProsodyError(f"SLF's words and keys may have at most {_MAX_BYTES} bytes, and {word[:40]}... has more")
    word = re.sub(r"""^['"]|\\""", r"\\\g<0>", word)
    return re.sub(r"[\s\0]", lambda space: "".join(f"\\{byte:03o}" for byte in space[0].encode()), word)


def _records(name: object, lines: Iterable[tuple[int, str]]) -> tuple[dict[str, Any], dict[int, _Node], list[Any]]:
    header: dict[str, Any] = {}
    nodes, links = {}, []
    for number, line in lines:
        if line.lstrip().startswith("#"):
            header["sphinx"] = header.get("sphinx") or "PocketSphinx" in line
            continue
        try:
            pairs = [field.split("=") for field in line.split()]
            if '"' in line or "\\" in line or "='" in line or any(len(pair) != 2 for pair in pairs):
                quotes = '"' if header.get("sphinx") else "\"'"  # PocketSphinx writes a word such as 'n' as it is
                pairs = [[key, _unquoted(value, quotes)] for key, value in _FIELD.findall(line)]
            fields = {_SHORT.get(key, key): value for key, value in pairs}
            if "J" in fields:
                acoustic, language = float(fields.get("a", 0)), float(fields.get("l", "nan"))
                if ("l" in fields and math.isnan(language)) or math.isnan(acoustic):
                    raise ValueError
                scores = acoustic, language, float(fields.get("r", 0)), float(fields.get("p", "nan"))
                links.append((int(fields["S"]), int(fields["E"]), fields.get("W"), *scores))
            elif "I" in fields:
                nodes[int(fields["I"])] = _Node(float(fields.get("t", 0)), fields.get("W"))
            elif line.strip() and not fields:
                raise ValueError
            else:
                texts = {"U", "VERSION", "sublattice"}
                numeric = {"N", "L", "start", "end", "base", "lmscale", "acscale", "prscale", "wdpenalty", "tscale"}
                header |= {k: v if k in texts else float(v) for k, v in fields.items() if k in texts | numeric}
        except UnicodeDecodeError:
            raise at_line(name, number, "the escaped bytes of a word are not UTF-8") from None
        except (ValueError, KeyError):
            raise at_line(name, number, "expected SLF fields such as `J=0 S=0 E=1 W=word a=-1.5 l=-2.5`") from None
    return header, nodes, links


def parse(name: object, key: str, lines: Iterable[tuple[int, str]], symbols: Symbols) -> Lattice:
    """The costs are divided by `lmscale`, so that graph costs are the language model's own."""
    header, nodes, links = _records(name, lines)
    if "sublattice" in header:
        raise ProsodyError(f"{name} has sub-lattices; flatten it first")
    if header.get("N") != len(nodes) or header.get("L") != len(links):
        raise ProsodyError(
            f"{name} has {len(nodes)} nodes and {len(links)} links, not as its N= and L= say; was it cut short?"
        )
    key, number = header.get("U") or key, {node: n for n, node in enumerate(nodes)}
    if not links:
        return build(key, [[], [], [], [], []], 0)
    sources, targets, labels, *scores = zip(*links)
    if missing := {*sources, *targets, *(header[end] for end in ("start", "end") if end in header)} - set(number):
        raise ProsodyError(f"{name} refers to the node {missing.pop()}, which it does not define")
    src, dst = (np.array([number[node] for node in ends]) for ends in (sources, targets))
    acoustic, language, pronunciation, posterior = np.array(scores)
    by_posterior = np.isnan(language).all() and not np.isnan(posterior).any()
    words_start = header.get("sphinx") or (by_posterior and any(word == "!SENT_START" for _, word in nodes.values()))
    labels = tuple(w or nodes[node].word or NULL for w, node in zip(labels, sources if words_start else targets))
    word = np.array([0 if label == NULL else symbols.id_of(label) for label in labels])
    base, lm_scale = header.get("base", math.e), header.get("lmscale") or 1.0
    if base < 0 or base == 1 or not math.isfinite(base + lm_scale) or lm_scale < 0:
        raise ProsodyError(f"{name} has an impossible base or lmscale")

    def cost(values: Any) -> Any:
        return -values * math.log(base) if base else -np.log(np.where(values > 0, values, 1))

    scale = header.get("acscale", 1.0) / lm_scale
    penalty = np.where(word != 0, header.get("wdpenalty", 0.0), 0) + header.get("prscale", 1.0) * pronunciation
    graph = cost(np.nan_to_num(language, posinf=np.inf, neginf=-np.inf)) + cost(penalty) / lm_scale
    if by_posterior:  # no LM scores: each link's share of its node's posterior stands for the whole path weight
        scale, posterior = _SPHINX_SCALE, np.maximum(posterior, 1e-30)
        share = posterior / np.bincount(src, posterior)[src]
        graph = -np.log(share) * scale / _SPHINX_POSTERIOR_SCALE - scale * cost(acoustic)
    starts = [number[header["start"]]] if "start" in header else np.setdiff1d(src, dst).tolist()
    ends = [number[header["end"]]] if "end" in header else np.setdiff1d(dst, src).tolist()
    if len(starts) != 1:
        raise ProsodyError(f"{name} must have one start node, and has {len(starts)}; does it have a cycle?")
    times = np.array([time for time, _ in nodes.values()]) * header.get("tscale", 1.0)
    if not (np.abs(times) < _MAX_SECONDS).all():
        raise ProsodyError(f"{name} has a time that is not a number below {_MAX_SECONDS} seconds")
    (start,) = starts
    node_words = [node.word or NULL for node in nodes.values()]
    free = []  # further arcs, which cost nothing: source, target, word
    if words_start and ends and spoken_token(last := node_words[ends[0]]):
        # A last word that no </s> follows is on the end node, and has no link to give it a length.
        free.append((ends[0], len(times), symbols.id_of(last)))
        times, ends = np.append(times, times[ends[0]] + _SPHINX_FRAME), [len(times)]
    first = symbols.id_of(node_words[start]) if not words_start and spoken_token(node_words[start]) else 0
    if first or times[start] > 0:
        # No link leads to the start node, to hold its word or the time before it.
        free.append((len(times), start, first))
        times, start = np.append(times, min(times[start], 0)), len(times)
    free += [(end, -1, 0) for end in ends]
    added = [*np.array(free, np.int64).reshape(-1, 3).T, *np.zeros((2, len(free)))]
    arcs = [np.append(*pair) for pair in zip((src, dst, word, graph, cost(acoustic)), added)]
    return _without_word_nodes(build(key, arcs, start, times=times, acoustic_scale=scale))


def _without_word_nodes(lattice: Lattice) -> Lattice:
    """Undo `_with_word_nodes`: skip each state whose only way on is an empty arc that takes no time."""
    src, dst = lattice.src, lattice.dst
    empty = (
        (lattice.word == 0) & (lattice.graph == 0) & (lattice.acoustic == 0) & (lattice.time[src] == lattice.time[dst])
    )
    skipped = empty & (np.bincount(src)[src] == 1) & (src != 0) & (dst != lattice.states - 1)
    onward = np.arange(lattice.states)
    onward[src[skipped]] = dst[skipped]
    stays = onward == np.arange(lattice.states)
    while not stays[onward].all():
        onward = onward[onward]
    number, kept = np.cumsum(stays) - 1, np.flatnonzero(~skipped)
    return lattice.arcs(kept, src=number[src[kept]], dst=number[onward[dst[kept]]], time=lattice.time[stays])


def _with_word_nodes(lattice: Lattice) -> Lattice:
    """HTK keeps words on nodes, so all links into a node must have the same one.

    Where they differ, each word gets a node of its own just before the state, and an empty link from there.
    """
    some_word = np.zeros(lattice.states, np.int64)
    some_word[lattice.dst] = lattice.word
    is_mixed = np.zeros(lattice.states, bool)
    is_mixed[lattice.dst[lattice.word != some_word[lattice.dst]]] = True
    moved = np.flatnonzero(is_mixed[lattice.dst] & (lattice.word != 0))
    words = int(lattice.word.max()) + 1
    pairs, pair_of_arc = np.unique(lattice.dst[moved] * words + lattice.word[moved], return_inverse=True)
    target: Array = pairs // words
    number = np.arange(lattice.states) + np.searchsorted(target, np.arange(lattice.states), "right")
    own = target + np.arange(len(target))
    dst = number[lattice.dst]
    dst[moved] = own[pair_of_arc]
    return lattice.arcs(
        np.append(np.arange(len(lattice)), np.full(len(own), -1)),
        src=np.append(number[lattice.src], own),
        dst=np.append(dst, number[target]),
        time=np.repeat(lattice.time, 1 + np.bincount(target, minlength=lattice.states)),
    ).sorted()


def render(lattice: Lattice, symbols: Symbols) -> bytes:
    """Words on links, natural logarithms, and times if they are known. HTK reads no lattice without a link."""
    has_times = not lattice.time_problem() and lattice.time.any()
    lattice = _with_word_nodes(lattice) if len(lattice) else build(lattice.key, [[0], [-1], [0], [0], [0]], 0)
    lines = ["VERSION=1.0", f"UTTERANCE={_quoted(lattice.key)}"] if lattice.key else ["VERSION=1.0"]
    scale = lattice.acoustic_scale
    lines += [f"lmscale={1 / scale:.9g}" if scale > 0 else "acscale=0", f"N={lattice.states}\tL={len(lattice)}"]
    if has_times:
        lines += [f"I={state}\tt={time:.10g}" for state, time in enumerate(lattice.time.round(6).tolist())]
    else:
        lines += [f"I={state}" for state in range(lattice.states)]
    distinct = np.unique(lattice.word)
    spelled = dict(zip(distinct.tolist(), map(_quoted, symbols.spell(distinct)))) | {0: NULL}
    columns = (
        column.tolist() for column in (lattice.src, lattice.dst, lattice.word, 0 - lattice.acoustic, 0 - lattice.graph)
    )
    lines += [
        f"J={link}\tS={src}\tE={dst}\tW={spelled[word]}\ta={acoustic:.9g}\tl={graph:.9g}"
        for link, (src, dst, word, acoustic, graph) in enumerate(zip(*columns))
    ]
    return "\n".join([*lines, ""]).encode()
