#!/usr/bin/env bash
# List the clips that an event recipe learns from and tests on, with what is known of each.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.events.make_clips "$@"
