#!/usr/bin/env bash
# Compare a model with the marks that recognisers write themselves.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.english.compare_marks "$@"
