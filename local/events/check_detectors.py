"""Check the config's detectors. The recipe does so before any work.

example:
  local/events/check_detectors.sh --config egs/accents/conf/tobi.yaml
"""

import sys
from pathlib import Path

from local.events.specs import detector_specs
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import step
from prosody.recipe.config import load_config


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("--config", type=Path, action="append", required=True, metavar="FILE", help="may be repeated")

    def check() -> None:
        if not detector_specs(load_config(parser.parse_args().config)):
            raise ProsodyError("the task `detectors` needs an entry under `detectors`; see docs/events.md")

    return step.exit_status(check)


if __name__ == "__main__":
    sys.exit(main())
