#!/usr/bin/env bash
# Write the tables of detectors' held-out decisions.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.score_detectors "$@"
