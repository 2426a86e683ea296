#!/usr/bin/env bash
# Time the product beside its peers, and write docs/speed.md. Name sections to run only those.
# Needs Kaldi, sctk and lmplz (.ci/run installs them), and runs the recipes whose data it times.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.."
for corpus in interviews earnings; do
  [[ -d egs/$corpus/data/test ]] || ./run.sh --corpus "$corpus" --stop-stage 3
done
[[ -d egs/german/exp/hmm_words ]] || ./run.sh --corpus german --stop-stage 4
# shellcheck source=path.sh
source path.sh
[[ -d tools/peers ]] || pip install --quiet --no-deps --target tools/peers pysptk decorator praat-parselmouth compound-split
export OMP_NUM_THREADS=1 PYTHONPATH=tools/peers PATH="$PATH:$PROSODY_ROOT/tools/kenlm/bin"
exec python tests/benchmarks/speed.py "$@"
