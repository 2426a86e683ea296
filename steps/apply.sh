#!/usr/bin/env bash
# Segment a test set with the first model, and keep every model's posteriors for score.sh.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.apply "$@"
