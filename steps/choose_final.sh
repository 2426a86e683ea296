#!/usr/bin/env bash
# Copy the model that does best on development data, by the config's `criterion`.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.choose_final "$@"
