#!/usr/bin/env bash
# Set up the environment and run the tests. Arguments go to pytest.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.."
steps/setup.sh
# shellcheck source=path.sh
source path.sh
export OMP_NUM_THREADS=1 PATH="$PATH:$PROSODY_ROOT/tools/kenlm/bin"
exec pytest --numprocesses auto --maxprocesses 4 --dist loadfile "$@"
