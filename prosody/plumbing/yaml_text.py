"""Plain data to and from YAML, by libyaml where PyYAML was built with it."""

from typing import Any

import yaml

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def from_yaml(text: str | bytes) -> Any:
    return yaml.load(text, _LOADER)


def to_yaml(content: Any) -> str:
    return yaml.dump(content, Dumper=_DUMPER, sort_keys=False, allow_unicode=True)
