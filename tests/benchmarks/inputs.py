"""The benchmarks' input files, made from the recipes' data. Each comes as `short` and as `long`."""

import gzip
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

import prosody
from prosody.acoustics.audio import read_samples
from prosody.formats.rows import concatenate
from prosody.lattice.archive import Archive
from prosody.lattice.chains import with_frames
from prosody.lattice.graph import packed_frames
from prosody.lattice.symbols import Symbols
from prosody.recipe.cuts import write_cuts
from prosody.recipe.datasets import DataFolder
from prosody.recipe.set_names import DataSet
from prosody.transcripts.transcript import AudioSource

ROOT = Path(__file__).parents[2]
GERMAN = ROOT / "egs/german/exp"
FOLDER = ROOT / "tools/benchmark"
RATE = 16000


def run_recipe(corpus, last_stage, result):
    """The path of its result."""
    if not (path := ROOT / "egs" / corpus / result).exists():
        subprocess.run([ROOT / "run.sh", "--corpus", corpus, "--stop-stage", str(last_stage)], check=True)
    return path


def data(corpus, condition, *parts):
    run_recipe(corpus, 3, "data/test")
    folders = (DataFolder(ROOT / "egs" / corpus / "data" / part) for part in parts)
    return [transcript for folder in folders for transcript in folder.transcripts(DataSet(condition))]


def bare(transcript, **changes):
    return replace(transcript, su=None, text=None, **changes)


def end_to_end(talks, name, folder):
    """The talks as one recording: NAME.wav, NAME.ctm, and NAME.jsonl with phones."""
    parts = []
    with soundfile.SoundFile(folder / f"{name}.wav", "w", RATE, 1) as sound:
        for talk, samples in talks:
            shift = sound.tell() / RATE
            sound.write(samples)
            phones = replace(talk.phones, start=talk.phones.start + shift, end=talk.phones.end + shift)
            parts.append(replace(talk, recording=name, start=talk.start + shift, end=talk.end + shift, phones=phones))
    whole = replace(concatenate(parts), audio=AudioSource(str(folder / f"{name}.wav")))
    prosody.write([bare(whole)], folder / f"{name}.ctm")
    write_cuts(folder / f"{name}.jsonl", [bare(whole)])


def make_speech(folder):
    talks = [(talk, read_samples(talk.audio, RATE)) for talk in data("interviews", "ref", "train", "dev", "test")]
    opening = talks[0][0].take(np.flatnonzero(talks[0][0].end < 10))
    end_to_end([(opening, talks[0][1][: 10 * RATE])], "speech_short", folder)
    end_to_end(talks[-3:], "speech_long", folder)
    hour = talks[:6]
    end_to_end(hour, "hour", folder)
    end_to_end(hour * 10, "ten_hours", folder)


def make_words(folder):
    calls = data("earnings", "asr", "test", "dev")
    for size, chosen in (("short", [calls[0].take(slice(30))]), ("long", calls)):
        prosody.write(list(map(bare, chosen)), folder / f"words_{size}.ctm")
    prosody.write([bare(calls[0].take(slice(2000)))], folder / "stream_long.ctm")
    prosody.write([bare(calls[0].take(slice(30)))], folder / "stream_short.ctm")
    prosody.write(
        [bare(call, recording=f"{call.recording}-{n}") for n in range(10) for call in calls],
        folder / "words_tenfold.ctm",
    )
    clips = [
        bare(call.take(slice(at, at + 9)), recording=f"{call.recording}-{at}")
        for call in calls
        for at in range(0, len(call) - 9, 7)
    ]
    prosody.write(clips[:10_000], folder / "clips.ctm")


def make_scoring(folder):
    """The transcribers' words as the reference, and a recogniser's as the hypothesis."""
    references = data("earnings", "ref", "test", "dev")
    hypotheses = prosody.load_model("en-fast").segment(map(bare, data("earnings", "asr", "test", "dev")))
    for size, seconds in (("short", 15), ("openings", 360), ("long", np.inf)):  # md-eval takes very long on whole calls
        for name, calls in (("reference", references), ("hypothesis", hypotheses)):
            openings = [
                call.take(slice(np.count_nonzero(np.fmax.accumulate(np.nan_to_num(call.start)) < seconds)))
                for call in calls
            ]
            prosody.write(openings[:1] if size == "short" else openings, folder / f"{name}_{size}.rttm")


def make_text(folder):
    articles = sorted(run_recipe("german", 0, "data/corpus/german_text").glob("*/*.txt"))
    words = (re.findall(r"[^\W\d_]+", line) for path in articles for line in path.read_text().lower().splitlines())
    lines = [" ".join(line) + "\n" for line in words if line]
    for size, count in (("short", 2000), ("long", None)):
        (folder / f"text_{size}.txt").write_text("".join(lines[:count]))


def make_sphinx(folder):
    """PocketSphinx's lattices as Kaldi's. Their frames get ids of a usual number of digits."""
    from prosody.recognisers.sphinx import recognise

    make("speech")
    soundfile.write(folder / "minute.wav", soundfile.read(folder / "speech_long.wav", 60 * RATE)[0], RATE)
    (folder / "sphinx").mkdir(exist_ok=True)
    recognise("minute", "1", AudioSource(str(folder / "minute.wav")), folder / "sphinx")
    archive, random, lattices = Archive(), np.random.default_rng(0), []
    for lattice in archive.read(folder / "sphinx/lattices"):
        length = (lattice := with_frames(lattice, 0.01)).frames.length
        lattices.append(replace(lattice, frames=packed_frames(random.integers(1, 10_000, length.sum()), length)))
    for size, copies in (("short", 1), ("long", 50)):
        chosen = lattices[:1] if size == "short" else lattices
        many = (replace(each, key=f"{each.key}-{n}") for n in range(copies) for each in chosen)
        archive.write(many, folder / f"sphinx_{size}.ark", "kaldi")
        subprocess.run(["lattice-copy", f"ark:sphinx_{size}.ark", f"ark,t:sphinx_{size}.txt"], cwd=folder, check=True)
    archive.symbols.write(folder / "sphinx.words")


def make_german(folder):
    run_recipe("german", 4, "exp/hmm_words")
    sentences = (sentence for article in data("german", "ref", "train") for sentence in article.sentences())
    text = [re.findall(r"[^\W\d_]+", sentence.text.lower()) for sentence in sentences]
    words = [word.capitalize() for word in dict.fromkeys(word for line in text for word in line) if len(word) > 7]
    for size, count, lines in (("short", 10, 2), ("long", None, 10_000)):
        (folder / f"nouns_{size}.txt").write_text("\n".join(words[:count]))
        (folder / f"parts_{size}.txt").write_text(" ".join(word for line in text[:lines] for word in line))
    for name, system in (("lattices", "words"), ("components", "frequency")):
        archive = Archive(Symbols.read(GERMAN / f"systems/{system}/words.txt"))
        lattices = list(archive.read(GERMAN / f"systems/{system}/lat.gz"))
        archive.write(lattices[:1], folder / f"{name}_short.ark")
        archive.write(
            (replace(each, key=f"{each.key}-{n}") for n in range(20 if system == "words" else 1) for each in lattices),
            folder / f"{name}_long.ark",
        )
        archive.symbols.write(folder / f"{name}.words")
    make_grammar(folder)


def make_grammar(folder):
    """The same hidden-event LM as an FST. lattice-lmrescore drops paths with unknown words, so they get unigrams."""
    symbols = Symbols.read(folder / "lattices.words")
    arpa = gzip.decompress((GERMAN / "hmm_words/training/lm.arpa.gz").read_bytes())
    head, rest = arpa.split(b"\\1-grams:\n")
    known = {line.split()[1] for line in rest.partition(b"\n\n")[0].splitlines()}
    unknown = {line.split()[0] for line in (folder / "lattices.words").read_bytes().splitlines()[1:]} - known - {b"#0"}
    head = head.replace(b"ngram 1=%d" % len(known), b"ngram 1=%d" % (len(known) + len(unknown)))
    arpa = head + b"\\1-grams:\n" + b"".join(b"-7\t%s\n" % word for word in sorted(unknown)) + rest
    for word in ("#0", "<s>", "</s>", "<unk>", "<SU>"):
        symbols.id_of(word)
    symbols.write(folder / "grammar.words")
    pipeline = "arpa2fst --disambig-symbol=#0 --read-symbol-table=grammar.words - -"
    pipeline += " | fstproject --project_type=output | fstarcsort > G.fst"
    subprocess.run(pipeline, shell=True, input=arpa, cwd=folder, check=True, stderr=subprocess.DEVNULL)


def make(name):
    if not (done := FOLDER / f"{name}.made").exists():
        globals()[f"make_{name}"](FOLDER)
        done.touch()
