#!/usr/bin/env bash
# Install Kaldi's binaries from conda-forge into tools/kaldi, which path.sh puts on PATH.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
[[ -x $root/tools/kaldi/bin/lattice-copy ]] && exit 0
if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "error: installing Kaldi needs micromamba, mamba or conda; or put your own Kaldi's binaries on PATH" >&2
  exit 1
fi
"$installer" create --yes --quiet --prefix "$root/tools/kaldi" --channel conda-forge 'kaldi=*=cpu*'
