# shellcheck shell=bash
# A step's script sources this with a module's name and its arguments, to become that module in our environment.
set -euo pipefail
steps_dir=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
"$steps_dir/setup.sh"
# shellcheck source=path.sh
source "$steps_dir/../path.sh"
PROSODY_STEP=$(cd -- "$(dirname -- "$0")" && pwd)/${0##*/}
# One thread a job: jobs then do not fight over cores, and results do not depend on --nj.
export PROSODY_STEP OMP_NUM_THREADS=${OMP_NUM_THREADS:-1} HF_HUB_DISABLE_PROGRESS_BARS=1
export PYTHONPATH=$PROSODY_ROOT${PYTHONPATH:+:$PYTHONPATH}
exec "$PROSODY_ROOT/.venv/bin/python" -P -m "$@"
