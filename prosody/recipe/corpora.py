"""Finding a corpus as it was published, and unpacking it."""

import os
import shutil
from pathlib import Path

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import write_folder
from prosody.recipe import stamps
from prosody.recipe.config import CorpusSettings

ROOT = Path(__file__).parents[2]


def _find(name: str, places: list[Path]) -> Path | None:
    for place in places:
        for candidate in (place / name, *sorted(place.glob(f"{name}.tar*")), place / f"{name}.zip"):
            if candidate.exists():
                return candidate
    return None


def find_corpus(settings: CorpusSettings, given: Path | None) -> list[Path]:
    """Each of the corpus' folders, or its archive, and the extras that are there. `given` holds the first, or is it."""
    given = given or (Path(settings.dir) if settings.dir else None)
    corpora = Path(os.environ.get("CORPORA") or ROOT.parent / "shared/corpora")
    paths = []
    for number, name in enumerate((*settings.folders, *settings.extras)):
        places = [*([given, given.parent] if given else []), corpora, *map(Path, settings.also_in)]
        if given and number == 0:
            path = _find(name, [given]) or (given if given.exists() else None)
        else:
            path = _find(name, places)
        if not path and name in settings.extras:
            break
        if not path:
            raise ProsodyError(
                f"the corpus {name} is not in {places[0]}; pass --corpus-dir or set CORPORA. "
                f"You can get it from {settings.source}"
            )
        paths.append(path.resolve())
    return paths


def unpacked(path: Path, folder: Path) -> Path:
    """The path if it is a folder, and else the archive's content, which is kept in `folder`."""
    if path.is_dir():
        return path
    made_from = stamps.fingerprint(None, [], [path])
    if stamps.state_of(folder, made_from) in (stamps.State.MISSING, stamps.State.STALE):
        with write_folder(folder) as partial:
            try:
                shutil.unpack_archive(path, partial, filter=None if path.suffix == ".zip" else "data")
            except (shutil.ReadError, EOFError):
                raise ProsodyError(f"cannot unpack {path}; is it a whole tar or zip archive?") from None
            stamps.write_stamp(partial, made_from, False, [])
    inside = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
