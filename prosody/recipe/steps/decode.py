"""Run a recogniser over the corpus' audio. It is given no reference words.

The output has cuts.jsonl.gz. PocketSphinx adds lattices/, and wav2vec2 posteriors/, each with their `segments`.

example:
  steps/decode.sh --recogniser wav2vec2 --nj 4 data/prepared data/decoded/asr
"""

import shutil
import sys
from argparse import Namespace
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from importlib import import_module
from pathlib import Path

from prosody.acoustics.audio import audio_info
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import layout, step
from prosody.recipe.batches import batches
from prosody.recipe.config import Config
from prosody.recipe.cuts import CUTS, join_manifests, read_cuts, write_cuts
from prosody.transcripts.transcript import Transcript

_MODULES = {"pocketsphinx": "sphinx", "wav2vec2": "wav2vec2", "whisper": "whisper"}
_BATCH_SECONDS = 240


def _decode(recogniser: str, channels: list[Transcript], folder: Path) -> None:
    recognise, hypotheses = import_module(f"prosody.recognisers.{_MODULES[recogniser]}").recognise, []
    for channel in channels:
        print(f"decoding {channel.recording}", flush=True)
        hypotheses.append(recognise(channel.recording, channel.channel, channel.audio, folder))
    write_cuts(folder / CUTS, hypotheses)


def _seconds(channel: Transcript) -> float:
    if channel.audio is None:
        raise ProsodyError(f"{channel.recording} has no audio to decode; set corpus.audio")
    info = audio_info(channel.audio)
    return info.frames / info.rate


def _shards(recogniser: str, audio: Path, patterns: Sequence[str]) -> step.Shards:
    channels = [one for one in read_cuts(audio) if any(fnmatchcase(one.recording, pattern) for pattern in patterns)]
    if not channels:
        raise ProsodyError("corpus.decoded names no recording of the corpus")
    groups = batches(channels, [_seconds(channel) / _BATCH_SECONDS for channel in channels])
    return {name: partial(_decode, recogniser, group) for name, group in groups.items()}


def _join(output: step.Output) -> None:
    for shard in output.shards:
        shutil.copytree(shard, output.folder, dirs_exist_ok=True)
    for name in (CUTS, "segments"):
        if (output.folder / name).exists():
            join_manifests([shard / name for shard in output.shards], output.folder / name)


def plan(options: Namespace, config: Config) -> step.Work:
    audio = step.require(options.prepared / layout.AUDIO, layout.PREPARE)
    recogniser, patterns = options.recogniser, config.corpus.decoded
    return step.Work(_join, [audio], [recogniser, patterns], shards=partial(_shards, recogniser, audio, patterns))


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("prepared", type=Path, help="from prepare.sh")
    parser.add_argument("--recogniser", choices=_MODULES, default="pocketsphinx", help="default: pocketsphinx")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
