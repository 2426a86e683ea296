"""The package as users install it, and its docs."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from conftest import ROOT

from prosody.cli.arguments import build_parser
from prosody.features.observation import feature_names
from prosody.plumbing.records import field_names
from prosody.recipe.config import Config, load_config
from prosody.recipe.lineup import in_order
from prosody.segmenters.kinds import KINDS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("egs/*/RESULTS.md"))]
CONFIGS = [path for path in sorted(ROOT.glob("egs/*/conf/*.yaml")) if not path.parts[-3].startswith("test_")]
WITHOUT_TORCH = """
import sys
sys.modules.update(dict.fromkeys("torch lhotse transformers sklearn kenlm filelock num2words jiwer".split()))
sys.modules.update(dict.fromkeys("lightgbm sentencepiece scipy".split()))
import prosody.cli
status = prosody.cli.main()
print(prosody.__file__, "numba" in sys.modules, file=sys.stderr)
sys.exit(status)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel, unpacked by pip into a folder of its own."""
    folder = tmp_path_factory.mktemp("installed")
    shutil.copytree(ROOT / "prosody", folder / "source/prosody", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder / "source")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, folder / "source"], check=True
    )
    subprocess.run([*pip, "install", "--no-deps", "--target", folder / "site", *folder.glob("*.whl")], check=True)
    return folder / "site"


def run_installed(installed, *arguments, **environment):
    environment = os.environ | {"PYTHONPATH": f"{installed}{os.pathsep}{sysconfig.get_path('purelib')}"} | environment
    return subprocess.run(
        [sys.executable, "-S", "-c", WITHOUT_TORCH, *arguments],
        env=environment,
        capture_output=True,
        text=True,
        input="Haustür",
    )


def test_the_wheel_works_outside_the_checkout_without_torch(installed, cli, talk):
    done = run_installed(installed, "segment", "talk.ctm")
    assert done.stdout == cli("segment", "talk.ctm").out != ""
    assert done.stderr.split() == [str(installed / "prosody/__init__.py"), "False"], "a short CTM needs no numba"
    assert run_installed(installed, "compound", "split").stdout == "Haustür\tHaus tür\n"
    assert (
        "<style>" in run_installed(installed, "report", "talk.ctm").stdout and (installed / "prosody/py.typed").exists()
    )


def test_kernels_are_cached_when_the_install_cannot_be_written(installed, cli, talk):
    shutil.rmtree(cache := installed / "prosody/acoustics/__pycache__", ignore_errors=True)
    cache.touch()  # unlike permissions, a file in its place stops root too
    assert run_installed(installed, "pitch", "talk.wav", XDG_CACHE_HOME=str(Path("cache").resolve())).returncode == 0
    assert list(Path("cache").rglob("pitch.*.nbi"))


def commands(parser, name=()):
    yield name, parser
    for group in parser._subparsers._group_actions if parser._subparsers else []:
        for own, below in group.choices.items():
            yield from commands(below, (*name, own))


def test_each_command_has_help_with_an_example_that_parses(cli):
    for name, parser in commands(build_parser()):
        example = parser.epilog.splitlines()[-1]
        assert example in cli(*name, "--help").out
        assert build_parser().parse_args(shlex.split(example.partition("prosody ")[2])).job
    assert re.fullmatch(r"prosody \d+\.\d+\.\d+\n", cli("--version").out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_docs_examples_run_and_their_links_lead_somewhere(page, cli, talk):
    text, scope = page.read_text(), {}
    assert all((page.parent / link).exists() for link in re.findall(r"\]\((?!http|#)([^)#]+)", text))
    for line in re.findall(
        r"^(?:.*\| )?prosody (.*?)(?: +#.*)?$", "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)), re.MULTILINE
    ):
        assert build_parser().parse_args(shlex.split(line)).job
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, scope)


def test_the_docs_name_every_setting_kind_and_feature_family():
    recipes, features = (ROOT / "docs/recipes.md").read_text(), (ROOT / "docs/features.md").read_text()
    assert [name for name in (*field_names(Config), *KINDS) if f"`{name}" not in recipes] == []
    assert [
        name for name in feature_names() if ".".join(name.split(".")[:2]).rstrip("0123456789") not in features
    ] == []


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: f"{path.parts[-3]}/{path.name}")
def test_every_recipes_config_is_sound(config):
    default = config.with_name("default.yaml")
    settings = load_config([config] if config.stem == "tobi" else [default, config])
    used = {name for model in settings.models.values() for name in model.settings.linked()}
    assert settings.task != "sentences" or used <= set(in_order(settings.models))
    assert all((ROOT / "egs" / name / "run.sh").exists() for name in settings.borrowed)
