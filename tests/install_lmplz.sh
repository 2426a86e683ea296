#!/usr/bin/env bash
# Build KenLM's lmplz and build_binary into tools/kenlm, as oracles. Needs cmake and Boost.
set -euo pipefail
root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
[[ -x $root/tools/kenlm/bin/lmplz ]] && exit 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$root/.venv/bin/pip" download --quiet --no-deps --no-binary kenlm --dest "$scratch" kenlm==0.3.0
tar -xf "$scratch"/kenlm-*.tar.gz -C "$scratch" --strip-components 1
cmake -S "$scratch" -B "$scratch/out" -DCMAKE_BUILD_TYPE=Release >/dev/null
cmake --build "$scratch/out" --parallel 2 --target lmplz build_binary >/dev/null
mkdir -p "$root/tools/kenlm/bin"
cp "$scratch"/out/bin/{lmplz,build_binary} "$root/tools/kenlm/bin"
