"""The broadcasters' rules, checked on a subtitle file as pysubs2 reads it."""

import re
from collections import Counter

BINDING = set("a an the of to in on at for with by from into about mr mrs dr".split())
GAP, LEAST, MOST, SPEED, WIDTH = 83, 833, 7000, 20, 42


def faults(cues):
    """For each cue, the names of its faults. One of timing is avoidable if it could have stayed on longer."""
    for cue, following in zip(cues, [*cues[1:], None]):
        lines = cue.plaintext.replace("\u2060", "").splitlines()  # it is invisible
        gap = following.start - cue.end if following else MOST
        is_short, is_fast = cue.duration < LEAST, 1000 * len(" ".join(lines)) > SPEED * cue.duration
        found = {
            "overlap": gap < 0,
            "gap under two frames": 0 <= gap < GAP,
            "over 7 s": cue.duration > MOST,
            "too wide or too high": len(lines) > 2 or max(map(len, lines)) > WIDTH,
            "break after an article, preposition or title": any(
                re.sub(r"^(mr|mrs|dr)\.$", r"\1", line.split()[-1].lower()) in BINDING for line in lines
            ),
            "too short, although silence follows": is_short and gap > GAP + 1,
            "too fast, although silence follows": is_fast and gap > GAP + 1,
        }
        found["any avoidable fault"] = any(found.values())
        found |= {
            "too short, with no room": is_short and gap <= GAP + 1,
            "too fast, with no room": is_fast and gap <= GAP + 1,
        }
        yield [name for name, is_there in found.items() if is_there]


def fault_counts(cues):
    return Counter(name for names in faults(cues) for name in names)
