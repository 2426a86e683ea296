#!/usr/bin/env bash
# Recompose the compounds in each system's output, and redo Berton's tables.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.german.recompose "$@"
