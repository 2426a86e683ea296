"""A small Kaldi GMM system whose phones are letters, so that it needs no lexicon and suits any language with
regular spelling. It is trained from a flat start on clips of up to a minute or so, and aligns and decodes."""

import json
import math
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import soundfile

from prosody.acoustics.audio import read_samples
from prosody.plumbing.errors import ProsodyError
from prosody.recognisers.aligned import AlignedWord, with_alignment
from prosody.recognisers.chunks import RATE
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_of

MAX_SECONDS = 120
ACOUSTIC_SCALE, LATTICE_BEAM = 0.05, 5
_FRAME, _FIRST_EDGE = 0.01, 0.0075  # Kaldi's first frame is centred on 12.5 ms
_POSITIONS = "BIES"
_NOISE = 0.08
_OTHER = "?"  # stands for digits and rare letters
_SCALES = ("--transition-scale=1.0", "--self-loop-scale=0.1")
_FEATURES = "ark:features.ark"


def run(folder: Path, *command: object) -> None:
    """Run a Kaldi program in a folder. Its arguments name files there, so no path can become a pipe."""
    if not shutil.which(str(command[0])):
        raise ProsodyError(f"Kaldi's {command[0]} is not on PATH; run steps/install_kaldi.sh")
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ProsodyError(f"{command[0]} failed:\n{done.stderr[-1500:]}")


def _write(path: Path, lines: Iterator[Sequence[object]] | Sequence[Sequence[object]]) -> None:
    path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines), "utf-8")


@dataclass(frozen=True)
class Letters:
    """Phone 1 is silence. Each unit then has four phones, by its place in the word."""

    units: list[str]
    digraphs: list[str]

    @classmethod
    def of(cls, tokens: Sequence[str], digraphs: list[str]) -> "Letters":
        counts = Counter(unit for token in tokens for unit in cls([], digraphs).spell(token))
        return cls(
            [_OTHER, *sorted(unit for unit, count in counts.items() if count >= 10 and unit.isalpha())], digraphs
        )

    def spell(self, token: str) -> list[str]:
        groups = "".join(f"{re.escape(group)}|" for group in sorted(self.digraphs, key=len, reverse=True))
        return [match[1] or match[0] for match in re.finditer(rf"{groups}(\w)\1?", token.casefold())] or [_OTHER]

    def phones(self, token: str) -> list[int]:
        units = [self.units.index(unit) if unit in self.units else 0 for unit in self.spell(token)]
        places = "S" if len(units) == 1 else "B" + "I" * (len(units) - 2) + "E"
        return [2 + 4 * unit + _POSITIONS.index(place) for unit, place in zip(units, places)]

    @property
    def sets(self) -> list[list[int]]:
        return [[1], *(list(range(2 + 4 * unit, 6 + 4 * unit)) for unit in range(len(self.units)))]

    def topology(self) -> str:
        states = "".join(
            f"<State> {n} <PdfClass> {n} <Transition> {n} 0.75 <Transition> {n + 1} 0.25 </State>\n" for n in range(3)
        )
        phones = " ".join(map(str, chain.from_iterable(self.sets)))
        entry = f"<ForPhones> {phones} </ForPhones>\n{states}<State> 3 </State>"
        return f"<Topology>\n<TopologyEntry>\n{entry}\n</TopologyEntry>\n</Topology>\n"

    def write_lexicon(self, folder: Path, words: Sequence[str], disambiguate: bool) -> None:
        """L.fst for the words numbered from 1, with optional silence between them."""
        spellings, half = [tuple(self.phones(word)) for word in words], math.log(2)
        homophones, used, backoff = Counter(spellings), Counter[tuple[int, ...]](), self.sets[-1][-1] + 1
        arcs: list[Sequence[object]] = [(0, 1, 0, 0, half), (0, 2, 0, 0, half), (2, 1, 1, 0), (1,)]
        arcs += [(1, 1, backoff, len(words) + 1)] * disambiguate
        fresh = 3
        for number, phones in enumerate(spellings, 1):
            used[phones] += 1
            labels = [*phones, *[backoff + used[phones]] * (disambiguate and homophones[phones] > 1)]
            path, fresh = [1, *range(fresh, fresh + len(labels) - 1)], fresh + len(labels) - 1
            outputs = [number] + [0] * len(labels)
            arcs += zip(path, path[1:], labels, outputs)
            arcs += [(path[-1], target, labels[-1], outputs[len(labels) - 1], half) for target in (1, 2)]
        _write(folder / "L.txt", arcs)
        _write(folder / "disambig.int", [[backoff + n] for n in range(max(homophones.values()) + 1)])
        run(folder, "fstcompile", "L.txt", "unsorted.fst")
        run(folder, "fstarcsort", "--sort_type=olabel", "unsorted.fst", "L.fst")


def _transform(folder: Path) -> None:
    """Deltas for a model of single letters, and LDA of nine frames for one of triphones."""
    if (folder / "lda.mat").exists():
        run(folder, "splice-feats", "ark:centred.ark", "ark:spliced.ark")
        run(folder, "transform-feats", "lda.mat", "ark:spliced.ark", _FEATURES)
    else:
        run(folder, "add-deltas", "ark:centred.ark", _FEATURES)


@contextmanager
def workbench(clips: Sequence[Transcript], model: Path | None = None) -> Iterator[Path]:
    """A scratch folder with the clips' features, under the keys 0, 1 and so on, and a copy of the model."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, clip in enumerate(clips):
            assert clip.audio is not None
            samples = read_samples(clip.audio, RATE)
            if len(samples) > MAX_SECONDS * RATE:
                raise ProsodyError(
                    f"{clip.recording} is over {MAX_SECONDS} s long; the letter aligner needs shorter clips"
                )
            # A noise floor drowns echoes, which vowels would otherwise learn in place of the silence model.
            dither = np.random.default_rng(0).normal(0, 1e-4 + _NOISE * samples.std(), len(samples))
            soundfile.write(folder / f"{number}.wav", np.clip(samples + dither, -1, 1), RATE, "PCM_16")
        _write(folder / "wav.scp", [(number, f"{number}.wav") for number in range(len(clips))])
        run(folder, "compute-mfcc-feats", "--use-energy=false", "--dither=0", "scp:wav.scp", "ark:mfcc.ark")
        run(folder, "apply-cmvn-sliding", "--center=true", "--cmn-window=1000", "ark:mfcc.ark", "ark:centred.ark")
        if model:
            shutil.copytree(model, folder, dirs_exist_ok=True)
        _transform(folder)
        yield folder


def _compile_transcripts(folder: Path, letters: Letters, clips: Sequence[Transcript]) -> None:
    number = {token: n for n, token in enumerate(dict.fromkeys(token_of(w) for clip in clips for w in clip.words), 1)}
    letters.write_lexicon(folder, list(number), False)
    _write(
        folder / "text.int", [(key, *(number[token_of(word)] for word in clip.words)) for key, clip in enumerate(clips)]
    )
    run(folder, "compile-train-graphs", "tree", "final.mdl", "L.fst", "ark:text.int", "ark:graphs.ark")


def _align(folder: Path, beam: int) -> None:
    options = *_SCALES, "--acoustic-scale=0.1", f"--beam={beam}", f"--retry-beam={6 * beam}"
    run(folder, "gmm-boost-silence", "--boost=1.5", 1, "final.mdl", "boosted.mdl")
    run(folder, "gmm-align-compiled", *options, "boosted.mdl", "ark:graphs.ark", _FEATURES, "ark:ali.ark")


def _iterate(folder: Path, gaussians: Sequence[int], realign: Sequence[int]) -> None:
    for step, count in enumerate(gaussians):
        print(f"GMM iteration {step + 1} of {len(gaussians)}", flush=True)
        if step in realign:
            _align(folder, 8)
        run(folder, "gmm-acc-stats-ali", "final.mdl", _FEATURES, "ark:ali.ark", "stats.acc")
        run(
            folder,
            "gmm-est",
            f"--mix-up={count}",
            "--power=0.25",
            "--min-gaussian-occupancy=3",
            "final.mdl",
            "stats.acc",
            "final.mdl",
        )


def train(clips: Sequence[Transcript], digraphs: list[str], triphones: int, model: Path) -> None:
    letters = Letters.of([token_of(word) for clip in clips for word in clip.words], digraphs)
    with workbench(clips) as folder:
        (folder / "topo").write_text(letters.topology())
        _write(folder / "sets.int", letters.sets)
        run(
            folder,
            "gmm-init-mono",
            "--shared-phones=sets.int",
            f"--train-feats={_FEATURES}",
            "topo",
            39,
            "final.mdl",
            "tree",
        )
        _compile_transcripts(folder, letters, clips)
        run(folder, "align-equal-compiled", "ark:graphs.ark", _FEATURES, "ark:ali.ark")
        steps = 10 if triphones else 20
        _iterate(
            folder,
            np.geomspace(3 * len(letters.sets), 60 * steps, steps).astype(int).tolist(),
            [*range(1, 8), *range(9, steps, 2)],
        )
        if triphones:
            run(folder, "ali-to-post", "ark:ali.ark", "ark:all.post")
            run(folder, "weight-silence-post", 0, 1, "final.mdl", "ark:all.post", "ark:speech.post")
            run(folder, "splice-feats", "ark:centred.ark", "ark:spliced.ark")
            run(folder, "acc-lda", "--rand-prune=0", "final.mdl", "ark:spliced.ark", "ark:speech.post", "lda.acc")
            run(folder, "est-lda", "--dim=40", "lda.mat", "lda.acc")
            shutil.copy(folder / "lda.mat", model)
            _transform(folder)
            _write(folder / "roots.int", [("shared", "split", *phones) for phones in letters.sets])
            run(folder, "acc-tree-stats", "--ci-phones=1", "final.mdl", _FEATURES, "ark:ali.ark", "tree.acc")
            run(folder, "cluster-phones", "tree.acc", "sets.int", "questions.int")
            # No question asks for a letter's place in its word, so a compound sounds just like its parts.
            run(folder, "compile-questions", "topo", "questions.int", "questions.qst")
            run(
                folder,
                "build-tree",
                f"--max-leaves={triphones}",
                "tree.acc",
                "roots.int",
                "questions.qst",
                "topo",
                "tree",
            )
            run(folder, "gmm-init-model", "tree", "tree.acc", "topo", "tied.mdl")
            run(folder, "convert-ali", "final.mdl", "tied.mdl", "tree", "ark:ali.ark", "ark:tied.ark")
            (folder / "tied.mdl").replace(folder / "final.mdl")
            (folder / "tied.ark").replace(folder / "ali.ark")
            _compile_transcripts(folder, letters, clips)
            _iterate(folder, np.geomspace(triphones, 5 * triphones, 10).astype(int).tolist(), [2, 5, 8])
        for name in ("final.mdl", "tree"):
            shutil.copy(folder / name, model)
    (model / "letters.json").write_text(json.dumps(asdict(letters)))
    kinds = ("begin", "internal", "end", "singleton")
    _write(
        model / "word_boundary.int",
        [(1, "nonword"), *chain.from_iterable(zip(phones, kinds) for phones in letters.sets[1:])],
    )


def read_letters(model: Path) -> Letters:
    return Letters(**json.loads((model / "letters.json").read_text()))


def align(clips: Sequence[Transcript], model: Path) -> list[Transcript]:
    """The clips with word and letter times. One that will not align keeps none."""
    letters, aligned = read_letters(model), list(clips)
    with workbench(clips, model) as folder:
        _compile_transcripts(folder, letters, clips)
        _align(folder, 20)
        run(folder, "ali-to-phones", "--write-lengths", "final.mdl", "ark:ali.ark", "ark,t:phones.txt")
        lines = (folder / "phones.txt").read_text().splitlines()
    for key, *numbers in (map(int, line.replace(";", "").split()) for line in lines):
        edges = (_FIRST_EDGE + _FRAME * np.cumsum([0, *numbers[1::2]])).round(2).tolist()
        words: list[list[tuple[str, float, float]]] = []
        for phone, start, end in zip(numbers[::2], edges, edges[1:]):
            if phone > 1:
                words += [[]] if _POSITIONS[(phone - 2) % 4] in "BS" else []
                words[-1].append((letters.units[(phone - 2) // 4], start, end))
        timed = [
            AlignedWord(word, phones[0][1], phones[-1][2], phones) for word, phones in zip(clips[key].words, words)
        ]
        aligned[key] = with_alignment(clips[key], timed)
    return aligned


def decode(clips: Sequence[Transcript], model: Path, words: Sequence[str], arpa: Path, output: Path) -> None:
    """Write word-aligned lattices, under the keys 0, 1 and so on, with words numbered from 1."""
    with workbench(clips, model) as folder:
        read_letters(model).write_lexicon(folder, words, True)
        _write(folder / "words.txt", [(word, n) for n, word in enumerate(["<eps>", *words, "#0", "<s>", "</s>"])])
        shutil.copy(arpa, folder / "lm.arpa")  # n-grams with <unk>, which the table lacks, are skipped
        print("compiling the graph", flush=True)
        run(folder, "arpa2fst", "--disambig-symbol=#0", "--read-symbol-table=words.txt", "lm.arpa", "G.fst")
        run(
            folder,
            "compile-graph",
            *_SCALES,
            "--read-disambig-syms=disambig.int",
            "tree",
            "final.mdl",
            "L.fst",
            "G.fst",
            "HCLG.fst",
        )
        print("decoding", flush=True)
        beams = (
            "--beam=13",
            f"--lattice-beam={LATTICE_BEAM}",
            "--max-active=4000",
            f"--acoustic-scale={ACOUSTIC_SCALE}",
            "--allow-partial",
        )
        run(folder, "gmm-latgen-faster", *beams, "final.mdl", "HCLG.fst", _FEATURES, "ark:raw.ark")
        run(folder, "lattice-align-words", "word_boundary.int", "final.mdl", "ark:raw.ark", "ark:aligned.ark")
        shutil.copy(folder / "aligned.ark", output)
