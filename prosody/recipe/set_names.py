"""A data set, as configs name it: `asr`, `ami/ref`, `earnings/ref+no_times` or `focus/ref:sp2`."""

import re
from typing import Literal

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import Record

REFERENCE = "ref"
CONDITION = re.compile(r"\w[\w.-]*")
_NAME = re.compile(rf"(?:([\w-]+)/)?({CONDITION.pattern})(?:\+(no_audio|no_times|pauses_only))?(?::([\w-]+))?")


class DataSet(Record, frozen=True):
    """A `condition` is one version of the words. It is this recipe's unless another `recipe` is named."""

    condition: str
    recipe: str | None = None
    withheld: Literal["no_audio", "no_times", "pauses_only"] | None = None
    corpus: str | None = None  # picks one, where a recipe has several: the recordings named as in de-18055

    @classmethod
    def parse(cls, name: object) -> "DataSet":
        if not (parts := _NAME.fullmatch(str(name))):
            raise ProsodyError(f"{name} names no data set; write it as ref, ami/ref, asr+no_audio or ref+no_times")
        recipe, condition, withheld, corpus = parts.groups()
        return cls(condition, recipe, withheld, corpus)  # type: ignore[arg-type]

    @property
    def stored(self) -> str:
        """Its name in a data folder, where nothing is withheld."""
        return f"{self.recipe}/{self.condition}" if self.recipe else self.condition

    @property
    def reference(self) -> "DataSet":
        return DataSet(REFERENCE, self.recipe)

    def __str__(self) -> str:
        return self.stored + (f"+{self.withheld}" if self.withheld else "") + (f":{self.corpus}" if self.corpus else "")
