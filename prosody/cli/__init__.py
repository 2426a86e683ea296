"""The `prosody` command. Each subcommand's module is imported only when it runs."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from prosody.cli.arguments import build_parser
from prosody.errors import ProsodyError


def complain(problem: object) -> None:
    print(f"prosody: error: {problem}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads cost more than we ever use them
    module, function = options.job.split(".")
    try:
        return getattr(import_module(f"prosody.cli.{module}"), function)(options) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains at exit
        return 141
    except (ProsodyError, OSError) as error:
        complain(error)
        return 1
    except KeyboardInterrupt:
        return 130
