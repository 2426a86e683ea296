"""The folders that the German steps hand on: the compound model, and a system for each vocabulary."""

import json
from dataclasses import dataclass
from pathlib import Path

from prosody.compounds.selection import Splits
from prosody.lattice.archive import Archive
from prosody.lattice.graph import Lattice
from prosody.lattice.symbols import Symbols
from prosody.lm import END, START, UNKNOWN
from prosody.lm.table import NgramTable
from prosody.plumbing.records import read_record, write_record
from prosody.recipe import layout, step
from prosody.recipe.config import CompoundSystem
from prosody.recognisers import kaldi

LATTICES, WORDS = "lat.gz", "words.txt"
_LM, _SPLITS, _SETTINGS = "lm.npz", "splits.json", "system.yaml"


def compound_model_card(compounds: Path) -> Path:
    """It has the checksums of the model's files, and so stands for them."""
    return step.require(compounds / "model.yaml", layout.PREPARE)


def system_files(system: Path) -> list[Path]:
    return [step.require(system / name, layout.DECODE) for name in (LATTICES, WORDS, _LM, _SPLITS, _SETTINGS)]


def gmm_archive(symbols: Symbols) -> Archive:
    return Archive(symbols, frame_shift=kaldi.FRAME_SHIFT, acoustic_scale=kaldi.ACOUSTIC_SCALE)


def spoken_vocabulary(lm: NgramTable) -> list[str]:
    return [word for word in lm.vocabulary if word not in (UNKNOWN, START, END)]


@dataclass(frozen=True)
class System:
    """A recogniser's output, over a vocabulary in which the compounds of `splits` are taken apart."""

    settings: CompoundSystem
    splits: Splits
    lm: NgramTable
    symbols: Symbols
    lattices: list[Lattice]

    @property
    def keeps_words_whole(self) -> bool:
        return self.settings.rule == "none"

    def write(self, folder: Path) -> None:
        write_record(folder / _SETTINGS, self.settings)
        (folder / _SPLITS).write_text(json.dumps(self.splits))
        self.lm.save(folder / _LM)
        gmm_archive(self.symbols).write(self.lattices, folder / LATTICES, "kaldi")
        self.symbols.write(folder / WORDS)

    @classmethod
    def read(cls, folder: Path) -> "System":
        settings, splits = read_record(folder / _SETTINGS, CompoundSystem), json.loads((folder / _SPLITS).read_bytes())
        symbols = Symbols.read(folder / WORDS)
        lattices = list(gmm_archive(symbols).read(folder / LATTICES))
        return cls(settings, splits, NgramTable.load(folder / _LM), symbols, lattices)
