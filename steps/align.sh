#!/usr/bin/env bash
# Give the reference's words their times, and the recognisers' words the reference's boundaries.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.align "$@"
