#!/usr/bin/env bash
# Measure pitch, energy and pauses in the audio of one condition's inputs.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.make_features "$@"
