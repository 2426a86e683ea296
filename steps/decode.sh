#!/usr/bin/env bash
# Run a recogniser over the corpus' audio.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.decode "$@"
