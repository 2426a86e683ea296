"""HTK's standard lattice format, and PocketSphinx's variant of it."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from prosody.errors import ProsodyError, at_line
from prosody.lattice.graph import Lattice, build
from prosody.lattice.symbols import Symbols
from prosody.words import token_of

_SHORT = {
    "UTTERANCE": "U", "NODES": "N", "LINKS": "L", "time": "t", "WORD": "W", "START": "S", "END": "E",
    "acoustic": "a", "language": "l", "posterior": "p", "pronunciation": "r", "SUBLAT": "sublattice",
}  # fmt: skip
_FIELD = re.compile(r"""(\w+)\s*=\s*("(?:\\.|[^"\\])*"(?!\S)|(?:\\.|\S)*)""")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_SPHINX_SCALE, _SPHINX_POSTERIOR_SCALE = 1 / 9.5, 1 / 20  # of acoustics, in its search and in its posteriors
NULL = "!NULL"


def _unquoted(text: str) -> str:
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if len(m[1]) == 3 else m[1], text.encode()).decode()


def _quoted(word: str) -> str:
    return re.sub(r"""^['"]|[\\\s]""", lambda match: "\\" + match[0], word)


def _records(name: object, lines: Iterable[tuple[int, str]]) -> tuple[dict[str, Any], dict[int, Any], list[Any]]:
    header: dict[str, Any] = {}
    nodes, links = {}, []
    for number, line in lines:
        if line.lstrip().startswith("#"):
            header["sphinx"] = header.get("sphinx") or "PocketSphinx" in line
            continue
        try:
            pairs = [field.split("=") for field in line.split()]
            if '"' in line or "\\" in line or any(len(pair) != 2 for pair in pairs):
                pairs = [[key, _unquoted(value)] for key, value in _FIELD.findall(line)]
            fields = {_SHORT.get(key, key): value for key, value in pairs}
            if "J" in fields:
                scores = (
                    float(fields.get("a", 0)),
                    float(fields.get("l", "nan")),
                    float(fields.get("r", 0)),
                    float(fields.get("p", "nan")),
                )
                if ("l" in fields and math.isnan(scores[1])) or math.isnan(scores[0]):
                    raise ValueError
                links.append((int(fields["S"]), int(fields["E"]), fields.get("W"), *scores))
            elif "I" in fields:
                nodes[int(fields["I"])] = float(fields.get("t", 0)), fields.get("W")
            elif line.strip() and not fields:
                raise ValueError
            else:
                texts = {"U", "VERSION", "sublattice"}
                numeric = {"N", "L", "start", "end", "base", "lmscale", "acscale", "prscale", "wdpenalty", "tscale"}
                header |= {k: v if k in texts else float(v) for k, v in fields.items() if k in texts | numeric}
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
        return build(key, [[]] * 5, 0)
    sources, targets, labels, *scores = zip(*links)
    if missing := {*sources, *targets, *(header[end] for end in ("start", "end") if end in header)} - set(number):
        raise ProsodyError(f"{name} refers to the node {missing.pop()}, which it does not define")
    src, dst = (np.array([number[node] for node in ends]) for ends in (sources, targets))
    acoustic, language, pronunciation, posterior = np.array(scores)
    by_posterior = np.isnan(language).all() and not np.isnan(posterior).any()
    words_start = header.get("sphinx") or (by_posterior and any(word == "!SENT_START" for _, word in nodes.values()))
    labels = tuple(w or nodes[node][1] or NULL for w, node in zip(labels, sources if words_start else targets))
    word = np.array([0 if label == NULL else symbols.id_of(label) for label in labels])
    base, lm_scale = header.get("base", math.e), header.get("lmscale") or 1.0
    if base < 0 or base == 1 or not math.isfinite(base + lm_scale) or lm_scale < 0:
        raise ProsodyError(f"{name} has an impossible base or lmscale")

    def cost(values: Any) -> Any:
        return -values * math.log(base) if base else -np.log(np.where(values > 0, values, 1))

    scale = header.get("acscale", 1.0) / lm_scale
    penalty = header.get("wdpenalty", 0.0) * (word != 0) + header.get("prscale", 1.0) * pronunciation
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
    if not (np.abs(times) < 1e10).all():
        raise ProsodyError(f"{name} has a time that is not a finite number")
    if words_start and (last := list(nodes.values())[ends[0]][1] if ends else None) and token_of(last):
        # A last word that no </s> follows is on the end node, and has no link to give it a length.
        src, dst, word = np.append(src, ends[0]), np.append(dst, len(times)), np.append(word, symbols.id_of(last))
        graph, acoustic = np.append(graph, 0), np.append(acoustic, 0 if base else 1)
        times, ends = np.append(times, times[ends[0]] + 0.01), [len(times)]
    finals = [ends, [-1] * len(ends), *[[0] * len(ends)] * 3]
    arcs = [np.append(*pair) for pair in zip((src, dst, word, graph, cost(acoustic)), finals)]
    return build(key, arcs, starts[0], times=times, acoustic_scale=scale)


def render(lattice: Lattice, symbols: Symbols) -> bytes:
    """Words on links, natural logarithms."""
    lines = ["VERSION=1.0", f"UTTERANCE={_quoted(lattice.key)}"]
    scale = lattice.acoustic_scale
    lines += [f"lmscale={1 / scale:.9g}" if scale > 0 else "acscale=0", f"N={lattice.states}\tL={len(lattice)}"]
    lines += [
        f"I={state}\tt={time:.6g}" if time < 100 else f"I={state}\tt={time:.3f}"
        for state, time in enumerate(lattice.time.tolist())
    ]
    spelled = dict(
        zip(distinct := np.unique(lattice.word).tolist(), map(_quoted, symbols.spell(np.array(distinct))))
    ) | {0: NULL}
    columns = (
        column.tolist() for column in (lattice.src, lattice.dst, lattice.word, 0 - lattice.acoustic, 0 - lattice.graph)
    )
    lines += [
        f"J={link}\tS={src}\tE={dst}\tW={spelled[word]}\ta={acoustic:.9g}\tl={graph:.9g}"
        for link, (src, dst, word, acoustic, graph) in enumerate(zip(*columns))
    ]
    return "\n".join([*lines, ""]).encode()
