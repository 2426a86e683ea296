#!/usr/bin/env bash
# Build .venv from requirements.txt, unless it is up to date. Needs Python 3.11 to 3.13 and a C++ compiler, but no root.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
wanted="$root $(cat "$root/requirements.txt" "$root/pyproject.toml" | cksum)"

if command -v flock >/dev/null; then
  exec 9<"$root/requirements.txt"
  flock 9
fi
if [[ -f $venv/built && $(<"$venv/built") == "$wanted" ]]; then
  exit 0
fi

python=${PYTHON:-python3}
if [[ -z ${PYTHON:-} ]] && python3.11 -c '' 2>/dev/null; then
  python=python3.11
fi
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  echo "error: $python is older than 3.11; set PYTHON to a newer one" >&2
  exit 1
fi
echo "Building $venv; this takes a few minutes, once (log: $venv/setup.log)" >&2
"$python" -m venv "$venv"
if ! {
  "$venv/bin/python" -m pip install -r "$root/requirements.txt" &&
    "$venv/bin/python" -m pip install --no-deps -e "$root"
} >"$venv/setup.log" 2>&1; then
  tail -n 20 "$venv/setup.log" >&2
  echo "error: the environment could not be built; see $venv/setup.log" >&2
  exit 1
fi
echo "$wanted" >"$venv/built"
