"""Turn a corpus as it was published into Lhotse cuts and a split.

The output has ref.jsonl.gz, a manifest for each recogniser's output that came with the corpus, audio.jsonl.gz (the
same cuts without words), split.tsv and about.yaml. An archive is unpacked into corpus/ beside it.

example:
  steps/prepare.sh --config egs/icsi/conf/default.yaml icsi_mrda.tar.xz data/prepared
  steps/prepare.sh texts/ data/prepared
"""

import runpy
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from prosody.formats import read
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import layout, step
from prosody.recipe.config import Config
from prosody.recipe.corpora import ROOT, find_corpus, unpacked
from prosody.recipe.cuts import write_cuts
from prosody.recipe.prepare import Corpus, from_config, split_recordings
from prosody.recipe.set_names import REFERENCE
from prosody.transcripts.transcript import Transcript, by_recording


def _by_script(script: Path, paths: list[Path], config: Config, data: Path) -> Corpus:
    names = (*config.corpus.folders, *config.corpus.extras)
    folders = [unpacked(path, data / "corpus" / name) for path, name in zip(paths, names)]
    functions = runpy.run_path(str(script))
    corpus = functions["prepare"](*folders)
    if "synthesise" in functions:
        corpus = functions["synthesise"](corpus, data / "speech")
    if not corpus.reference:
        raise ProsodyError(f"found no transcripts in {folders[0]}; check --corpus-dir")
    return corpus


def _without_words(channel: Transcript) -> Transcript:
    return Transcript.from_words([], None, None, *channel.key, audio=channel.audio, audio_channel=channel.audio_channel)


def _write(corpus: Corpus, config: Config, name: str, output: step.Output) -> None:
    recordings, folder = by_recording(corpus.reference), output.folder
    parts = split_recordings(list(recordings), config.split.dev or corpus.dev, config.split.test or corpus.test)
    for condition, transcripts in {REFERENCE: corpus.reference, **corpus.hypotheses}.items():
        if recordings and not any(transcript.recording in recordings for transcript in transcripts):
            raise ProsodyError(f"the hypotheses {condition} share no recording id with the reference")
        write_cuts(layout.prepared_cuts(folder, condition), transcripts)
    write_cuts(folder / layout.AUDIO, map(_without_words, corpus.reference))
    for file, text in corpus.files.items():
        (folder / file).write_text(text, "utf-8")
    layout.write_split(folder / layout.SPLIT, parts)
    audio = [transcript.audio for transcript in corpus.reference if transcript.audio]
    credits = config.corpus.credit, config.corpus.licence
    has_times = any(transcript.has_times for transcript in corpus.reference)
    layout.About(name, config.language, *credits, tuple(corpus.hypotheses), has_times, bool(audio)).write(folder)
    output.depends_on(Path(source.path) for source in audio if not source.is_command)


def plan(options: Namespace, config: Config) -> step.Work:
    settings, data = config.corpus, options.output.resolve().parent
    script = ROOT / "local" / settings.prepare if settings.prepare else None
    reference = None if script else options.corpus or (settings.reference and Path(settings.reference))
    if not (script or reference or config.borrowed):
        raise ProsodyError("name the corpus: pass --corpus-dir, or set corpus.reference (see docs/new-corpus.md)")
    published = find_corpus(settings, options.corpus) if script else []
    given = [Path(path) for path in (reference, settings.audio, *settings.hypotheses.values()) if path]
    name = options.name or data.parent.name

    def make(output: step.Output) -> None:
        if script:
            corpus = _by_script(script, published, config, data)
        elif reference:
            corpus = from_config(reference, settings, has_split=bool(config.split.dev or config.split.test))
        else:
            corpus = Corpus([])  # all its data is other recipes'
        users = {condition: read(path) for condition, path in settings.hypotheses.items()}
        _write(replace(corpus, hypotheses=corpus.hypotheses | users), config, name, output)

    facts = [name, config.language, settings.credit, settings.licence, list(settings.hypotheses), settings.boundaries]
    places = list(map(str, (*published, *given)))
    chosen = facts, places, settings.allow_pipes, config.split.dev, config.split.test
    return step.Work(make, [script] if script else [], chosen, watches=[*published, *given])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="the corpus or its archive (default: as the config says)")
    parser.add_argument("--name", help="the corpus' name in models' cards (default: that of the recipe's folder)")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
