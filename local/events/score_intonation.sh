#!/usr/bin/env bash
# Write the tables of the methods that tell a question from a statement.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.score_intonation "$@"
