#!/usr/bin/env bash
# Build word lattices with k2 from wav2vec2's posteriors, and take their best paths.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.decode_k2 "$@"
