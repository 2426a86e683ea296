#!/usr/bin/env bash
# Write a system's best paths with their compounds joined.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.german.join_best "$@"
