#!/usr/bin/env bash
# Give the words of the recipe read_speech automatic accent and phrase labels.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.label_prominence "$@"
