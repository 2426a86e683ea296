"""The tables of docs/speed.md, each between `<!-- NAME -->` and `<!-- end -->`."""

import re
from pathlib import Path

from prosody.scoring.tables import table

PAGE = Path(__file__).parents[2] / "docs/speed.md"
_ZEN = {"23": "Zen 2", "25": "Zen 3", "26": "Zen 5"}  # by family, since a virtual machine hides the model


def processor():
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    if facts.get("vendor_id") != "AuthenticAMD":
        return facts.get("model name", "unknown")
    is_zen_4 = facts["cpu family"] == "25" and "avx512f" in facts["flags"]
    return "Zen 4" if is_zen_4 else _ZEN.get(facts["cpu family"], facts["model name"])


def update(section, header, names, measured):
    """A row for each of the names, from `measured` or else as the page has it."""
    before, rest = PAGE.read_text().split(opening := f"<!-- {section} -->\n")
    old, closing, after = rest.partition("<!-- end -->")
    kept = [[cell.strip() for cell in line.strip("|").split("|")] for line in old.splitlines()[2:]]
    rows = {name: cells for name, *cells in kept} | {name: [*cells, processor()] for name, cells in measured.items()}
    new = table((*header, "processor"), [(name, *rows[name]) for name in names if name in rows])
    PAGE.write_text(before + opening + new + closing + after)
