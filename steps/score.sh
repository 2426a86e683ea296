#!/usr/bin/env bash
# Write the tables and the HTML report.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.score "$@"
