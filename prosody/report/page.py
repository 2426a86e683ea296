"""Putting the page together. Users' text travels only as JSON, and is shown as text nodes."""

import base64
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from prosody.plumbing.files import PathLike, write_text
from prosody.report.contents import Contents
from prosody.report.data import PageData

_SOURCES = Path(__file__).with_name("browser")
_STYLES = ("page", "scores", "editor", "transcript", "print")
# They share one scope, and each may use the constants of those before it.
_SCRIPTS = (
    "basics", "storage", "marks", "draft", "corrections", "history", "formats", "saving",
    "sentence", "transcript", "drawing", "cursor", "player", "review", "retyping",
    "commands", "toolbar", "input", "captions", "chart", "scores", "choice", "main",
)  # fmt: skip


def _joined(names: Iterable[str], suffix: str) -> str:
    return "\n".join((_SOURCES / f"{name}.{suffix}").read_text("utf-8") for name in names)


def write_report(path: PathLike, contents: Contents) -> None:
    data = PageData(contents)
    script = '"use strict";\n' + _joined(_SCRIPTS, "js")
    page = _joined(["page"], "html").format(
        style=_joined(_STYLES, "css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data.json, separators=(",", ":")).replace("<", "\\u003c"),
        # They come last, so the transcript shows while they load.
        sounds="".join(f'<script type="text/plain" class="sound">{own.mp3()}</script>' for own in data.sounds.values()),
    )
    write_text(path, page)
