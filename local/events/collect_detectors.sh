#!/usr/bin/env bash
# Gather trained detectors into one folder for `prosody annotate --events`.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.collect_detectors "$@"
