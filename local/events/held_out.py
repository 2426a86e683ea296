"""What a detector said in cross-validation, as its folder keeps it for scoring."""

from pathlib import Path

import msgspec

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import Record
from prosody.recipe.step import require

_HELD_OUT = "held_out.json"


def held_out_file(folder: Path) -> Path:
    return require(folder / _HELD_OUT, "7 (train the detectors)")


class Decision(Record, frozen=True, array_like=True):
    """The classes of one unit. `majority` is the commonest in the training data of the same corpus."""

    clip: int
    truth: int
    said: int
    majority: int


class HeldOut(Record, frozen=True):
    decisions: list[Decision]
    probe: dict[str, float]  # R² by measure, if it was asked for
    rules: dict[str, list[int]] = msgspec.field(default_factory=dict)  # what each says of the same units

    @classmethod
    def read(cls, folder: Path) -> "HeldOut":
        try:
            return msgspec.json.decode(held_out_file(folder).read_bytes(), type=cls)
        except msgspec.DecodeError as problem:
            raise ProsodyError(f"{folder / _HELD_OUT} is damaged ({problem}); train the detector again") from None

    def write(self, folder: Path) -> None:
        (folder / _HELD_OUT).write_bytes(msgspec.json.encode(self))
