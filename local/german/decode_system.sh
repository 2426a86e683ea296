#!/usr/bin/env bash
# Decode the development and test audio with a vocabulary of words or of their parts.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.german.decode_system "$@"
