#!/usr/bin/env bash
# Learn the weights that tell a question from a statement by its intonation.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.train_intonation "$@"
