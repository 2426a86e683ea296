#!/usr/bin/env bash
# Train MaxEnt or boosting, on words, prosody and other models' cross-validated posteriors.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.train_classifier "$@"
