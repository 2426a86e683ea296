#!/usr/bin/env bash
# Make focus rare in running speech.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.calibrate_focus "$@"
