#!/usr/bin/env bash
# Train a Kaldi GMM of letters from a flat start, as the config's `gmm` says, and check its alignments.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.train_gmm "$@"
