#!/usr/bin/env bash
# Build k2's decoding graph from a bigram of some text.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/python.sh" prosody.recipe.steps.make_k2_graph "$@"
