"""Which of a config's models the data allows, in which stage each is trained, and in which order."""

from collections.abc import Iterator
from enum import IntEnum
from graphlib import CycleError, TopologicalSorter

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.recipe.config import Config, ModelSpec
from prosody.recipe.datasets import DataFolder
from prosody.segmenters.kinds import KINDS


class Stage(IntEnum):
    LANGUAGE_MODELS = 4
    TREES = 5
    CLASSIFIERS = 6
    NEURAL = 7
    COMBINE = 8


_KINDS_BY_STAGE = {
    Stage.LANGUAGE_MODELS: ("classes", "tags", "mix", "pieces", "ngram", "adapted_ngram"),
    Stage.TREES: ("pause", "trees", "adapted_trees", "hmm"),
    Stage.CLASSIFIERS: ("maxent", "boosting"),
    Stage.NEURAL: ("neural",),
    Stage.COMBINE: ("interpolation", "product", "voting", "corrected", "listening"),
}
_OWN_STAGE = {kind: stage for stage, kinds in _KINDS_BY_STAGE.items() for kind in kinds}
_FEWEST_MEMBERS = {"interpolation": 2, "product": 2, "voting": 3}
_AUDIO_FEATURES = ("pitch", "energy", "f0.", "RMS.")


def _after(name: str, model: ModelSpec) -> list[str]:
    """A model named `en` may start from the packaged one."""
    return [other for other in model.settings.sources() if other != name or other in model.settings.linked()]


def in_order(models: dict[str, ModelSpec]) -> list[str]:
    """Each after those that it uses. A name that the config lacks is a folder of the user's."""
    try:
        order = list(TopologicalSorter({name: _after(name, model) for name, model in models.items()}).static_order())
    except CycleError as cycle:
        first, *others, _ = cycle.args[1]
        raise ProsodyError(
            f"the model {first} uses itself" + "".join(f", by way of {name}" for name in others)
        ) from None
    return [name for name in order if name in models]


def _lack(model: ModelSpec, train: DataFolder) -> str | None:
    """What the model needs that its training data lacks."""
    features = getattr(model.settings, "features", None) or ()
    hears_only = features and all(
        name.removeprefix("p.").removeprefix("f.").startswith(_AUDIO_FEATURES) for name in features
    )
    has_text = model.kind == "boosting" and (
        model.settings.words or model.settings.streams or model.settings.posteriors
    )
    if model.kind not in ("pause", "trees", "boosting") or has_text:
        return None
    if not any(map(train.has_times, model.train_on)):
        return "the data has no word times"
    return "the data has no audio" if hears_only and not any(map(train.has_audio, model.train_on)) else None


class Lineup:
    """`models` can be trained, and `left_out` says of each other one why not."""

    def __init__(self, config: Config, train: DataFolder) -> None:
        self._config = config
        self.left_out: dict[str, str] = {}
        self._stand_ins: dict[str, str | None] = {}
        kept = {name: self._fitted(name, config.models[name], train) for name in in_order(config.models)}
        self.models = {name: model for name in config.models if (model := kept[name])}

    def _fitted(self, name: str, model: ModelSpec, train: DataFolder) -> ModelSpec | None:
        """Without its links to what is left out. In place of an HMM without trees stands its language model."""
        settings, gone = (
            model.settings.relinked(self._stand_ins),
            [n for n in model.settings.linked() if n in self.left_out],
        )
        reason = _lack(changed(model, settings=settings), train)
        if model.kind in _FEWEST_MEMBERS:
            is_broken = len(set(settings.members)) < _FEWEST_MEMBERS[model.kind]
            if not model.settings.members:
                raise ProsodyError(f"models.{name} needs `members`")
        else:
            is_broken = any(getattr(settings, link) is None for link in settings.links if getattr(model.settings, link))
        if not reason and gone and is_broken:
            reason = f"it needs {gone[0]}"
        if not reason:
            return changed(model, settings=settings)
        self.left_out[name] = reason
        self._stand_ins[name] = settings.text if model.kind == "hmm" else None
        return None

    def stage_of(self, name: str) -> Stage:
        """A model's own stage, or the latest of those that it uses."""
        models = self.models if name in self.models else self._config.models
        if name not in models:
            return Stage.LANGUAGE_MODELS
        own, below = _OWN_STAGE[models[name].kind], set(map(self.stage_of, models[name].settings.linked()))
        if own == Stage.COMBINE and below == {Stage.LANGUAGE_MODELS}:
            return Stage.LANGUAGE_MODELS  # an interpolation of language models is one itself, which an HMM can use
        return max(own, *below) if below else own

    def waves(self, stage: Stage) -> Iterator[list[str]]:
        """The stage's models, in groups whose members can be trained side by side."""
        names = [name for name in self.models if self.stage_of(name) == stage]
        sorter = TopologicalSorter({name: set(_after(name, self.models[name])) & set(names) for name in names})
        sorter.prepare()
        while sorter.is_active():
            wave = sorted(sorter.get_ready(), key=names.index)
            yield wave
            sorter.done(*wave)

    @property
    def segmenters(self) -> list[str]:
        return [name for name, model in self.models.items() if not KINDS[model.kind].is_stream]

    @property
    def candidates(self) -> list[str]:
        """For exp/final."""
        if (final := self._config.final) in self.left_out:
            raise ProsodyError(f"the final model {final} is left out, as {self.left_out[final]}; name another")
        return [final] if final else [name for name in self.segmenters if not self.models[name].ablation]

    @property
    def lattice_model(self) -> str:
        name = self._config.lattices.model
        return "final" if name in self.left_out else name
