#!/usr/bin/env bash
# Train the prosodic trees, or tune the pause threshold or an HMM over trees.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.train_trees "$@"
