#!/usr/bin/env bash
# Cross-validate one of the config's detectors, and train it on all its data if it has `use_as`.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.train_detector "$@"
