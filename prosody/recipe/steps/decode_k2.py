"""Build word lattices with k2 from wav2vec2's posteriors, and take their best paths.

example:
  steps/decode_k2.sh data/k2_graph data/decoded/asr data/decoded/k2
"""

import shutil
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from prosody.formats.segments import read_segments
from prosody.lattice.archive import Archive
from prosody.lattice.jobs import best_paths
from prosody.lattice.symbols import Symbols
from prosody.recipe import layout, step
from prosody.recipe.config import Config
from prosody.recipe.cuts import CUTS, write_cuts
from prosody.recipe.k2 import run_k2

_FRAME_SHIFT = 0.02
_BATCH = 200  # chunks of audio


def _decode(graph: Path, chunks: list[Path], folder: Path) -> None:
    (links := folder / ".posteriors").mkdir()
    for chunk in chunks:
        (links / chunk.name).symlink_to(chunk.resolve())
    run_k2("decode", graph, links, folder / "lattices")


def plan(options: Namespace, config: Config) -> step.Work:
    graph, posteriors = options.graph, step.require(options.wav2vec2 / "posteriors", layout.DECODE)
    segments = options.wav2vec2 / "segments"

    def shards() -> step.Shards:
        chunks = sorted(posteriors.glob("*.npy"))
        return {f"{at:08}": partial(_decode, graph, chunks[at : at + _BATCH]) for at in range(0, len(chunks), _BATCH)}

    def join(output: step.Output) -> None:
        folder = output.folder
        for shard in output.shards:
            shutil.copytree(shard / "lattices", folder / "lattices", dirs_exist_ok=True)
        for path in (segments, graph / "words.txt"):
            shutil.copy(path, folder)
        (folder / "frame_shift").write_text(str(_FRAME_SHIFT))
        places = read_segments(segments)
        archive = Archive(Symbols.read(folder / "words.txt"), _FRAME_SHIFT, segments=places)
        write_cuts(folder / CUTS, best_paths(archive.read(folder / "lattices"), archive.symbols, places))

    return step.Work(join, [step.require(graph, layout.DECODE), posteriors, segments], shards=shards)


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("graph", type=Path, help="from make_k2_graph.sh")
    parser.add_argument("wav2vec2", type=Path, help="from decode.sh --recogniser wav2vec2")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
