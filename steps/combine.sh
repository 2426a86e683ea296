#!/usr/bin/env bash
# Combine models, with weights tuned on development data.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.combine "$@"
