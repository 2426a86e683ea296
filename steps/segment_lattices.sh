#!/usr/bin/env bash
# Add <SU> arcs to the test recordings' lattices, plainly and with rescoring, and take their best paths.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.segment_lattices "$@"
