#!/usr/bin/env bash
# Fine-tune the neural segmenter.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.train_neural "$@"
