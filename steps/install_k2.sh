#!/usr/bin/env bash
# Build tools/k2, a second environment (4 GB): the k2 on PyPI needs an older torch and numpy than ours.
# If you have k2 already, set K2_PYTHON to its Python instead.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/tools/k2
[[ -f $venv/built ]] && exit 0
"${PYTHON:-$(command -v python3.11 || command -v python3)}" -m venv "$venv"
pip=("$venv/bin/python" -m pip --quiet --disable-pip-version-check)
"${pip[@]}" install torch==1.13.1 'numpy<2' graphviz kaldilm

# The wheel for Python 3.11 has a tag that pip does not accept, so it is fetched by its name and renamed.
"$venv/bin/python" - "$venv/k2-1.23.4-cp311-cp311-linux_x86_64.whl" <<'PYTHON'
import re, subprocess, sys, os
from urllib.parse import urljoin
from urllib.request import urlopen, urlretrieve

configured = subprocess.run([sys.executable, "-m", "pip", "config", "get", "global.index-url"], capture_output=True, text=True)
index = (os.environ.get("PIP_INDEX_URL") or configured.stdout.strip() or "https://pypi.org/simple").rstrip("/") + "/k2/"
link = re.search(r'href="([^"]*k2-1\.23\.4-py3\.11-none-any\.whl)[^"]*"', urlopen(index).read().decode())
urlretrieve(urljoin(index, link[1]), sys.argv[1])
PYTHON
"${pip[@]}" install --no-deps "$venv"/k2-*.whl
rm "$venv"/k2-*.whl
"$venv/bin/python" -c 'import k2'
touch "$venv/built"
