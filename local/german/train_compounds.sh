#!/usr/bin/env bash
# Train the splitter and the joiner of compounds.
# shellcheck source=steps/python.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../steps/python.sh" local.german.train_compounds "$@"
