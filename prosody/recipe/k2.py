"""Running steps/k2_decode.py in the environment that has k2."""

import os
import shutil
import subprocess

from prosody.plumbing.errors import ProsodyError
from prosody.recipe.corpora import ROOT


def run_k2(job: str, *arguments: object) -> None:
    python = os.environ.get("K2_PYTHON") or ROOT / "tools/k2/bin/python"
    if not shutil.which(python):
        raise ProsodyError("decoding with k2 needs k2: run steps/install_k2.sh, or set K2_PYTHON")
    if subprocess.run([python, ROOT / "steps/k2_decode.py", job, *map(str, arguments)]).returncode:
        raise ProsodyError(f"steps/k2_decode.py {job} failed")
