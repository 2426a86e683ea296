# shellcheck shell=bash
# Source this to put the environment, `prosody`, steps/ and Kaldi (if tools/ has it) on PATH.
PROSODY_ROOT=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
export PROSODY_ROOT
export PATH="$PROSODY_ROOT/.venv/bin:$PROSODY_ROOT/steps:$PATH:$PROSODY_ROOT/tools/kaldi/bin"
export ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1
export K2_PYTHON="${K2_PYTHON:-$PROSODY_ROOT/tools/k2/bin/python}"
