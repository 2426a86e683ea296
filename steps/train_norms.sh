#!/usr/bin/env bash
# Learn how long words and phones usually last, from the inputs of the config's `train_on`.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.train_norms "$@"
