#!/usr/bin/env bash
# Check the config's detectors.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.check_detectors "$@"
