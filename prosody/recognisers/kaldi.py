"""A small Kaldi GMM system whose phones are letters, so that it needs no lexicon and suits any language with
regular spelling. It is trained from a flat start on clips of a few sentences, and aligns and decodes."""

import itertools
import json
import math
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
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
FRAME_SHIFT = 0.01
_FIRST_EDGE = 0.0075  # Kaldi's first frame is centred on 12.5 ms
_SILENCE, _FIRST_LETTER = 1, 2  # phones
_POSITIONS = ("begin", "internal", "end", "singleton")
_STATES = 3  # of each phone
_OTHER = "?"  # stands for digits and rare letters
_RARE = 10  # a letter that is seen less often
_LEAST_NOISE = 1e-4
_NOISE_FILE = "noise_floor"  # in a model's folder: the noise that it hears with, as a share of a clip's level
_DELTA_DIMENSIONS = 39
_TRAINING_BEAM, _FINAL_BEAM, _RETRY_FACTOR = 8, 20, 6
_GAUSSIANS_PER_ITERATION, _GAUSSIANS_PER_LEAF = 60, 5
_SCALES = ("--transition-scale=1.0", "--self-loop-scale=0.1")
_FEATURES = "ark:features.ark"
_EPSILON = 0
_START, _LOOP, _BEFORE_SILENCE = range(3)  # the states of the lexicon that are in no word
_SHOWN_ERROR = 1500  # characters


def run(folder: Path, *command: object) -> None:
    """Run a Kaldi program in a folder. Its arguments name files there, so no path can become a pipe."""
    if not shutil.which(str(command[0])):
        raise ProsodyError(f"Kaldi's {command[0]} is not on PATH; run steps/install_kaldi.sh")
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ProsodyError(f"{command[0]} failed:\n{done.stderr[-_SHOWN_ERROR:]}")


def _write(path: Path, lines: Iterable[Sequence[object]]) -> None:
    path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines), "utf-8")


@dataclass(frozen=True)
class Letters:
    """Phone 1 is silence. Each unit then has four phones, by its place in the word."""

    units: list[str]
    digraphs: list[str]

    @classmethod
    def of(cls, tokens: Sequence[str], digraphs: list[str]) -> "Letters":
        counts = Counter(unit for token in tokens for unit in cls([], digraphs).spell(token))
        frequent = sorted(unit for unit, count in counts.items() if count >= _RARE and unit.isalpha())
        return cls([_OTHER, *frequent], digraphs)

    def spell(self, token: str) -> list[str]:
        """A doubled letter is one unit."""
        groups = "".join(f"{re.escape(group)}|" for group in sorted(self.digraphs, key=len, reverse=True))
        matches = re.finditer(rf"{groups}(?P<letter>\w)(?P=letter)?", token.casefold())
        return [match["letter"] or match.group() for match in matches] or [_OTHER]

    def phone(self, unit: str, position: str) -> int:
        number = self.units.index(unit if unit in self.units else _OTHER)
        return _FIRST_LETTER + len(_POSITIONS) * number + _POSITIONS.index(position)

    def unit_and_position(self, phone: int) -> tuple[str, str]:
        unit, position = divmod(phone - _FIRST_LETTER, len(_POSITIONS))
        return self.units[unit], _POSITIONS[position]

    def phones(self, token: str) -> list[int]:
        units = self.spell(token)
        positions = ["singleton"] if len(units) == 1 else ["begin", *["internal"] * (len(units) - 2), "end"]
        return list(map(self.phone, units, positions))

    @property
    def sets(self) -> list[list[int]]:
        """The phones that share their states."""
        return [[_SILENCE], *([self.phone(unit, position) for position in _POSITIONS] for unit in self.units)]

    def topology(self) -> str:
        states = "".join(
            f"<State> {n} <PdfClass> {n} <Transition> {n} 0.75 <Transition> {n + 1} 0.25 </State>\n"
            for n in range(_STATES)
        )
        phones = " ".join(map(str, itertools.chain.from_iterable(self.sets)))
        entry = f"<ForPhones> {phones} </ForPhones>\n{states}<State> {_STATES} </State>"
        return f"<Topology>\n<TopologyEntry>\n{entry}\n</TopologyEntry>\n</Topology>\n"

    def write_lexicon(self, folder: Path, words: Sequence[str], disambiguate: bool) -> None:
        """L.fst for the words numbered from 1, with optional silence between them."""
        spellings = [tuple(self.phones(word)) for word in words]
        homophones, used = Counter(spellings), Counter[tuple[int, ...]]()
        backoff_phone, backoff_word = max(map(max, self.sets)) + 1, len(words) + 1  # both are Kaldi's #0
        half = math.log(2)
        # In OpenFst's text: from, to, input, output and cost; or a final state alone.
        arcs: list[Sequence[object]] = [
            (_START, _LOOP, _EPSILON, _EPSILON, half),
            (_START, _BEFORE_SILENCE, _EPSILON, _EPSILON, half),
            (_BEFORE_SILENCE, _LOOP, _SILENCE, _EPSILON),
            (_LOOP,),
        ]
        if disambiguate:
            arcs.append((_LOOP, _LOOP, backoff_phone, backoff_word))
        new_states = itertools.count(_BEFORE_SILENCE + 1)
        for number, phones in enumerate(spellings, 1):
            used[phones] += 1
            labels = list(phones)
            if disambiguate and homophones[phones] > 1:
                labels.append(backoff_phone + used[phones])
            state, output = _LOOP, number
            for label in labels[:-1]:
                following = next(new_states)
                arcs.append((state, following, label, output))
                state, output = following, _EPSILON
            arcs += [(state, target, labels[-1], output, half) for target in (_LOOP, _BEFORE_SILENCE)]
        _write(folder / "L.txt", arcs)
        _write(folder / "disambig.int", [[backoff_phone + n] for n in range(max(homophones.values()) + 1)])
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
def workbench(clips: Sequence[Transcript], model: Path) -> Iterator[Path]:
    """A scratch folder with the clips' features, under the keys 0, 1 and so on, and a copy of the model."""
    with tempfile.TemporaryDirectory() as name:
        folder, noise = Path(name), float((model / _NOISE_FILE).read_text())
        for number, clip in enumerate(clips):
            assert clip.audio is not None
            samples = read_samples(clip.audio, RATE)
            if len(samples) > MAX_SECONDS * RATE:
                raise ProsodyError(
                    f"{clip.recording} is over {MAX_SECONDS} s long; the letter aligner needs shorter clips"
                )
            # A noise floor drowns echoes, which vowels would otherwise learn in place of the silence model.
            dither = np.random.default_rng(0).normal(0, _LEAST_NOISE + noise * samples.std(), len(samples))
            soundfile.write(folder / f"{number}.wav", np.clip(samples + dither, -1, 1), RATE, "PCM_16")
        _write(folder / "wav.scp", [(number, f"{number}.wav") for number in range(len(clips))])
        run(folder, "compute-mfcc-feats", "--use-energy=false", "--dither=0", "scp:wav.scp", "ark:mfcc.ark")
        run(folder, "apply-cmvn-sliding", "--center=true", "--cmn-window=1000", "ark:mfcc.ark", "ark:centred.ark")
        shutil.copytree(model, folder, dirs_exist_ok=True)
        _transform(folder)
        yield folder


def _compile_transcripts(folder: Path, letters: Letters, clips: Sequence[Transcript]) -> None:
    number = {token: n for n, token in enumerate(dict.fromkeys(token_of(w) for clip in clips for w in clip.words), 1)}
    letters.write_lexicon(folder, list(number), disambiguate=False)
    _write(
        folder / "text.int", [(key, *(number[token_of(word)] for word in clip.words)) for key, clip in enumerate(clips)]
    )
    run(folder, "compile-train-graphs", "tree", "final.mdl", "L.fst", "ark:text.int", "ark:graphs.ark")


def _align(folder: Path, beam: int) -> None:
    options = *_SCALES, "--acoustic-scale=0.1", f"--beam={beam}", f"--retry-beam={_RETRY_FACTOR * beam}"
    run(folder, "gmm-boost-silence", "--boost=1.5", _SILENCE, "final.mdl", "boosted.mdl")
    try:
        run(folder, "gmm-align-compiled", *options, "boosted.mdl", "ark:graphs.ark", _FEATURES, "ark:ali.ark")
    except ProsodyError as error:
        if "Done 0," in str(error):
            raise ProsodyError(
                "no clip fits its words; the letter aligner learns from clips of a few sentences"
            ) from None
        raise


def _iterate(folder: Path, gaussians: Sequence[int], realign: Sequence[int]) -> None:
    for step, count in enumerate(gaussians):
        print(f"GMM iteration {step + 1} of {len(gaussians)}", flush=True)
        if step in realign:
            _align(folder, _TRAINING_BEAM)
        run(folder, "gmm-acc-stats-ali", "final.mdl", _FEATURES, "ark:ali.ark", "stats.acc")
        options = f"--mix-up={count}", "--power=0.25", "--min-gaussian-occupancy=3"
        run(folder, "gmm-est", *options, "final.mdl", "stats.acc", "final.mdl")


def _growing(first: int, last: int, iterations: int) -> list[int]:
    return np.geomspace(first, last, iterations).astype(int).tolist()


def _train_monophones(folder: Path, letters: Letters, clips: Sequence[Transcript], iterations: int) -> None:
    (folder / "topo").write_text(letters.topology())
    _write(folder / "sets.int", letters.sets)
    options = "--shared-phones=sets.int", f"--train-feats={_FEATURES}"
    run(folder, "gmm-init-mono", *options, "topo", _DELTA_DIMENSIONS, "final.mdl", "tree")
    _compile_transcripts(folder, letters, clips)
    run(folder, "align-equal-compiled", "ark:graphs.ark", _FEATURES, "ark:ali.ark")
    gaussians = _growing(_STATES * len(letters.sets), _GAUSSIANS_PER_ITERATION * iterations, iterations)
    _iterate(folder, gaussians, realign=[*range(1, 8), *range(9, iterations, 2)])


def _estimate_lda(folder: Path) -> None:
    silence_weight = 0
    run(folder, "ali-to-post", "ark:ali.ark", "ark:all.post")
    run(folder, "weight-silence-post", silence_weight, _SILENCE, "final.mdl", "ark:all.post", "ark:speech.post")
    run(folder, "splice-feats", "ark:centred.ark", "ark:spliced.ark")
    run(folder, "acc-lda", "--rand-prune=0", "final.mdl", "ark:spliced.ark", "ark:speech.post", "lda.acc")
    run(folder, "est-lda", "--dim=40", "lda.mat", "lda.acc")
    _transform(folder)


def _train_triphones(folder: Path, letters: Letters, clips: Sequence[Transcript], leaves: int) -> None:
    _write(folder / "roots.int", [("shared", "split", *phones) for phones in letters.sets])
    run(folder, "acc-tree-stats", f"--ci-phones={_SILENCE}", "final.mdl", _FEATURES, "ark:ali.ark", "tree.acc")
    run(folder, "cluster-phones", "tree.acc", "sets.int", "questions.int")
    # No question asks for a letter's place in its word, so a compound sounds just like its parts.
    run(folder, "compile-questions", "topo", "questions.int", "questions.qst")
    run(folder, "build-tree", f"--max-leaves={leaves}", "tree.acc", "roots.int", "questions.qst", "topo", "tree")
    run(folder, "gmm-init-model", "tree", "tree.acc", "topo", "tied.mdl")
    run(folder, "convert-ali", "final.mdl", "tied.mdl", "tree", "ark:ali.ark", "ark:tied.ark")
    (folder / "tied.mdl").replace(folder / "final.mdl")
    (folder / "tied.ark").replace(folder / "ali.ark")
    _compile_transcripts(folder, letters, clips)
    _iterate(folder, _growing(leaves, _GAUSSIANS_PER_LEAF * leaves, iterations=10), realign=[2, 5, 8])


def train(clips: Sequence[Transcript], digraphs: list[str], triphones: int, noise_floor: float, model: Path) -> None:
    letters = Letters.of([token_of(word) for clip in clips for word in clip.words], digraphs)
    (model / _NOISE_FILE).write_text(str(noise_floor))
    with workbench(clips, model) as folder:
        _train_monophones(folder, letters, clips, iterations=10 if triphones else 20)
        if triphones:
            _estimate_lda(folder)
            _train_triphones(folder, letters, clips, triphones)
            shutil.copy(folder / "lda.mat", model)
        for name in ("final.mdl", "tree"):
            shutil.copy(folder / name, model)
    (model / "letters.json").write_text(json.dumps(asdict(letters)))
    positions = [(letters.phone(unit, position), position) for unit in letters.units for position in _POSITIONS]
    _write(model / "word_boundary.int", [(_SILENCE, "nonword"), *positions])


def read_letters(model: Path) -> Letters:
    return Letters(**json.loads((model / "letters.json").read_text()))


def _aligned_words(words: Sequence[str], letters: Letters, phones_and_lengths: str) -> list[AlignedWord]:
    """The last is as ali-to-phones writes it: `phone frames ; phone frames ...`."""
    phones, lengths = zip(*(map(int, pair.split()) for pair in phones_and_lengths.split(";")))
    edges = (_FIRST_EDGE + FRAME_SHIFT * np.cumsum([0, *lengths])).round(2).tolist()
    by_word: list[list[tuple[str, float, float]]] = []
    for phone, start, end in zip(phones, edges, edges[1:]):
        if phone != _SILENCE:
            unit, position = letters.unit_and_position(phone)
            if position in ("begin", "singleton"):
                by_word.append([])
            by_word[-1].append((unit, start, end))
    aligned = []
    for word, units in zip(words, by_word):
        _, starts, ends = zip(*units)
        aligned.append(AlignedWord(word, starts[0], ends[-1], units))
    return aligned


def align(clips: Sequence[Transcript], model: Path) -> list[Transcript]:
    """The clips with word and letter times. One that will not align keeps none."""
    letters, aligned = read_letters(model), list(clips)
    with workbench(clips, model) as folder:
        _compile_transcripts(folder, letters, clips)
        _align(folder, _FINAL_BEAM)
        run(folder, "ali-to-phones", "--write-lengths", "final.mdl", "ark:ali.ark", "ark,t:phones.txt")
        lines = (folder / "phones.txt").read_text().splitlines()
    for line in lines:
        key, phones_and_lengths = line.split(maxsplit=1)
        clip = clips[int(key)]
        aligned[int(key)] = with_alignment(clip, _aligned_words(clip.words, letters, phones_and_lengths))
    return aligned


def decode(clips: Sequence[Transcript], model: Path, words: Sequence[str], arpa: Path, output: Path) -> None:
    """Write word-aligned lattices, under the keys 0, 1 and so on, with words numbered from 1."""
    with workbench(clips, model) as folder:
        read_letters(model).write_lexicon(folder, words, disambiguate=True)
        _write(folder / "words.txt", [(word, n) for n, word in enumerate(["<eps>", *words, "#0", "<s>", "</s>"])])
        shutil.copy(arpa, folder / "lm.arpa")  # n-grams with <unk>, which the table lacks, are skipped
        print("compiling the graph", flush=True)
        run(folder, "arpa2fst", "--disambig-symbol=#0", "--read-symbol-table=words.txt", "lm.arpa", "G.fst")
        options = *_SCALES, "--read-disambig-syms=disambig.int"
        run(folder, "compile-graph", *options, "tree", "final.mdl", "L.fst", "G.fst", "HCLG.fst")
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
