#!/usr/bin/env bash
# Run a recipe; by default, the demo. See ./run.sh --help.
set -euo pipefail
exec "$(dirname -- "${BASH_SOURCE[0]}")/steps/pipeline.sh" --corpus demo "$@"
