#!/usr/bin/env bash
# List the training, development or test recordings of every condition, in the folder that models learn from.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.make_subset "$@"
