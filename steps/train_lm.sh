#!/usr/bin/env bash
# Train a hidden-event language model, or a token stream for one.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.train_lm "$@"
