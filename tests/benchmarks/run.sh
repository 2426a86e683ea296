#!/usr/bin/env bash
# Time the product beside its peers, and write docs/speed.md. Name sections, or SECTION:PATTERN, to run only those rows.
# Needs Kaldi, sctk and lmplz (.ci/run installs them), and runs the recipes whose data it times.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.."
# shellcheck source=path.sh
source path.sh
[[ -d tools/peers ]] || pip install --quiet --no-deps --target tools/peers pysptk decorator praat-parselmouth compound-split
export OMP_NUM_THREADS=1 PYTHONPATH=$PROSODY_ROOT/tools/peers PATH="$PATH:$PROSODY_ROOT/tools/kenlm/bin"
exec python tests/benchmarks/speed.py "$@"
