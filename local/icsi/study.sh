#!/usr/bin/env bash
# Run Kolář's speaker-adaptation experiments.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.icsi.study "$@"
