"""Stages 4 to 8: train the models that the config lists, each after those that it uses."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from prosody import model_folder
from prosody.errors import ProsodyError
from prosody.features.norms import Norms
from prosody.recipe.config import Settings, check_names
from prosody.recipe.datasets import data_digest, examples, norms_folder, transcripts
from prosody.recipe.products import STAGES, Product, file_states, require
from prosody.recipe.workspace import Recipe
from prosody.segmenters.kinds import KINDS, part_class
from prosody.segmenters.training import TrainingData

_RECIPE_SETTINGS = dict.fromkeys(("kind", "train_on", "tune_on", "recordings_of", "ablation"))
_RESERVED = ("compounds", "final", "folds", "gmm", "log", "output", "recomposed", "results", "systems")


def model_settings(recipe: Recipe, name: str) -> Settings:
    if name not in recipe.config["models"]:
        raise ProsodyError(f"a model uses {name}, which is not among the config's models")
    if not model_folder.PART_NAME.fullmatch(str(name)) or name in _RESERVED:
        raise ProsodyError(f"{name} cannot name a model; use letters, digits and _, and none of {_RESERVED}")
    settings = recipe.config["models"][name]
    check_names(settings, _RECIPE_SETTINGS | part_class(settings.get("kind")).defaults, f"models.{name}")
    return settings


def used_models(recipe: Recipe, name: str) -> list[str]:
    settings = model_settings(recipe, name)
    return part_class(settings["kind"]).linked(settings)


def stage_of(recipe: Recipe, name: str, users: tuple[str, ...] = ()) -> str:
    """A model's own stage, or the latest of those that it uses."""
    if name in users:
        raise ProsodyError(f"the model {name} uses itself, by way of {' and '.join(users)}")
    stages = [stage_of(recipe, used, (*users, name)) for used in used_models(recipe, name)]
    own = KINDS[model_settings(recipe, name)["kind"]].stage
    if own == "combine" and set(stages) == {"language models"}:
        return "language models"  # an interpolation of language models is one itself, which an HMM can use
    return max([own, *stages], key=STAGES.index)


def datasets_of(recipe: Recipe, settings: Settings) -> tuple[list[str], list[str]]:
    config = recipe.config
    return settings.get("train_on") or config["train_on"], settings.get("tune_on") or config["tune_on"] or config[
        "train_on"
    ]


@cache
def _inputs(recipe: Recipe, fold: str, name: str) -> Any:
    settings = model_settings(recipe, name)
    files = [Path(path) for path in settings.get("files") or []]
    return (
        settings,
        [data_digest(recipe, datasets, fold) for datasets in datasets_of(recipe, settings)],
        require(norms_folder(recipe, fold), "features"),
        [_inputs(recipe, fold, used) for used in used_models(recipe, name)],
        file_states(files),
        recipe.config["seed"],
        recipe.config["language"],
    )


@cache
def shared_parts(recipe: Recipe, fold: str) -> dict[str, Any]:
    return {}


def load_part(recipe: Recipe, fold: str, name: str) -> Any:
    """A trained part. Within a job, models share the parts that they have in common, and their results."""
    folder, parts = recipe.model_folder(fold, name), shared_parts(recipe, fold)
    if name not in parts:
        require(folder, stage_of(recipe, name))
        model_folder.load_parts(folder, model_folder.read_card(folder), parts)
    return parts[name]


def _credits(recipe: Recipe, datasets: list[str]) -> list[Settings]:
    owners = {dataset: recipe.locate(dataset) for dataset in datasets}
    return [
        {"data": f"{owner.folder.name}/{condition}"}
        | {key: owner.config["corpus"][key] for key in ("credit", "licence")}
        for owner, condition in owners.values()
    ]


def _train(recipe: Recipe, fold: str, name: str, folder: Path) -> None:
    settings, credits = model_settings(recipe, name), []
    used: Settings = {}
    for other in used_models(recipe, name):
        product(recipe, fold, other).build()
        card = model_folder.read_card(recipe.model_folder(fold, other))
        used |= model_folder.copy_parts(recipe.model_folder(fold, other), card, folder)
        credits += card["trained_on"]
    train_on, tune_on = datasets_of(recipe, settings)
    training = [example for dataset in train_on for example in examples(recipe, dataset, fold, "train")]
    if other_condition := settings.get("recordings_of"):
        shared = {transcript.recording for transcript in transcripts(recipe, other_condition, fold, "train")}
        training = [example for example in training if example.reference.recording in shared]
    data = TrainingData(
        training,
        [example for dataset in tune_on for example in examples(recipe, dataset, fold, "dev")],
        Norms.load(norms_folder(recipe, fold)),
        folder / "training",
        recipe.config["seed"],
        recipe.config["language"],
    )
    for part_name, found in (("training", data.train), ("development", data.dev)):
        if not any(example.reference.boundaries[example.usable].any() for example in found):
            raise ProsodyError(f"the {part_name} data for {name} has no boundaries; check the split and the reference")
    own = {key: value for key, value in settings.items() if key == "kind" or key not in _RECIPE_SETTINGS}
    own |= {} if set(train_on) & set(recipe.config["train_on"]) else {"trained_elsewhere": True}
    part = part_class(settings["kind"])(own, {other: load_part(recipe, fold, other) for other in used})
    data.scratch.mkdir()
    (folder / "parts" / name).mkdir(parents=True)
    part.train(data, folder / "parts" / name)
    trained_on = list({entry["data"]: entry for entry in credits + _credits(recipe, train_on)}.values())
    model_folder.save(folder, name, part, used, data.norms, {"language": data.language, "trained_on": trained_on})


def product(recipe: Recipe, fold: str, name: str) -> Product:
    return Product(
        recipe.model_folder(fold, name), partial(_inputs, recipe, fold, name), partial(_train, recipe, fold, name)
    )


def products(recipe: Recipe, stage: str) -> list[Product]:
    names = [name for name in recipe.config["models"] if stage_of(recipe, name) == stage]
    for name in names:
        for used in used_models(recipe, name):
            for fold in recipe.folds * (stage_of(recipe, used) != stage):
                require(recipe.model_folder(fold, used), stage_of(recipe, used))
    return [product(recipe, fold, name) for fold in recipe.folds for name in names]
