#!/usr/bin/env bash
# Turn a corpus as it was published into Lhotse cuts and a split.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.prepare "$@"
