"""Build a decoding graph with k2, and decode CTC posteriors into lattices. Runs under $K2_PYTHON.

k2_decode.py graph GRAPH_DIR                   reads tokens.txt, words.txt and lm.arpa there
k2_decode.py decode GRAPH_DIR POSTERIORS OUT   writes OUT/NAME.pt for each POSTERIORS/NAME.npy
"""

import sys
from pathlib import Path
from typing import Any

import k2
import kaldilm
import numpy as np
import torch

ACOUSTIC_SCALE = 2.0  # an LM weight of one half, with graph scores left as log-probabilities
SEARCH_BEAM, LATTICE_BEAM, MIN_ACTIVE, MAX_ACTIVE = 26, 7, 60, 800


def read_table(path: Path) -> dict[str, int]:
    return {symbol: int(number) for symbol, number in map(str.split, path.read_text("utf-8").splitlines())}


def lexicon(words: dict[str, int], tokens: dict[str, int], backoff: int) -> Any:
    """Letters and then `|` to words. That mark ends every word, so no spelling is a prefix of another."""
    arcs, states = [(0, 0, backoff, words["#0"])], 1
    for word, number in words.items():
        if number and word != "#0":
            spelling = [tokens[letter] for letter in word.upper()]
            path = [0, *range(states, states + len(spelling)), 0]
            arcs += zip(path, path[1:], [*spelling, tokens["|"]], [number] + [0] * len(spelling))
            states += len(spelling)
    lines = [" ".join(map(str, arc)) + " 0" for arc in sorted([*arcs, (0, states, -1, -1)])]
    return k2.arc_sort(k2.Fsa.from_str("\n".join([*lines, str(states)]), acceptor=False))


def compile_graph(words: dict[str, int], tokens: dict[str, int], grammar: Any, determinise: bool) -> Any:
    backoff = max(tokens.values()) + 1
    graph = k2.connect(k2.compose(lexicon(words, tokens, backoff), grammar))
    graph = k2.connect(k2.determinize(graph)) if determinise else graph
    labels = graph.labels.clone()
    labels[labels == backoff] = 0
    graph.labels = labels
    graph = k2.arc_sort(k2.connect(k2.remove_epsilon(graph)))
    graph.aux_labels = graph.aux_labels.remove_values_eq(0)
    graph = k2.arc_sort(k2.connect(k2.compose(k2.arc_sort(k2.ctc_topo(backoff - 1)), graph)))
    graph.lm_scores = graph.scores.clone()
    return graph


def make_graph(folder: Path) -> None:
    text = kaldilm.arpa2fst(
        str(folder / "lm.arpa"), read_symbol_table=str(folder / "words.txt"), disambig_symbol="#0", max_arpa_warnings=0
    )
    grammar = k2.arc_sort(k2.Fsa.from_openfst(text, acceptor=False))
    graph = compile_graph(read_table(folder / "words.txt"), read_table(folder / "tokens.txt"), grammar, True)
    torch.save({"HLG": graph.as_dict(), "G": grammar.as_dict()}, folder / "graphs.pt")
    print(f"the graph has {graph.num_arcs} arcs", flush=True)


def search(graph: Any, scores: np.ndarray) -> Any:
    dense = torch.from_numpy(ACOUSTIC_SCALE * scores)[None]
    frames = k2.DenseFsaVec(dense, torch.tensor([[0, 0, len(scores)]], dtype=torch.int32))
    return k2.connect(k2.intersect_dense_pruned(graph, frames, SEARCH_BEAM, LATTICE_BEAM, MIN_ACTIVE, MAX_ACTIVE))


def decode(folder: Path, posteriors: Path, output: Path) -> None:
    """Determinising moves word labels off their first letters, which spoils word times. So the first pass only
    finds the words, and the lattice comes from a second one, over a small plain graph of those words."""
    graphs = {name: k2.Fsa.from_dict(saved) for name, saved in torch.load(folder / "graphs.pt").items()}
    words, tokens = read_table(folder / "words.txt"), read_table(folder / "tokens.txt")
    output.mkdir()
    for path in sorted(posteriors.glob("*.npy")):
        closing = np.full((4, len(tokens)), -10.0, np.float32)
        closing[:, [0, tokens["|"]]] = 0  # so that a word at the very end can finish
        scores = np.vstack([np.load(path).astype(np.float32), closing])
        lattice = search(graphs["HLG"], scores)
        if (found := set(lattice.aux_labels.values.tolist()) - {0, -1}) and lattice.num_arcs:
            chosen = {word: number for word, number in words.items() if number in found or word == "#0"}
            lattice = search(compile_graph(chosen, tokens, graphs["G"], False), scores)
        torch.save(lattice.as_dict(), output / f"{path.stem}.pt")
        print(f"{path.stem}: {lattice.num_arcs} arcs", flush=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    {"graph": make_graph, "decode": decode}[sys.argv[1]](*map(Path, sys.argv[2:]))  # type: ignore[operator]
