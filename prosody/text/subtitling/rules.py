"""The broadcasters' rules for subtitles."""

import math
from dataclasses import dataclass

from prosody.plumbing.errors import ProsodyError
from prosody.text.limits import check_limits

GAP = 0.084  # seconds between cues: two frames at 23.976 a second
MOST_LINES = 4
_LINE_WIDTH, _LINES = 42, 2
_READING_SPEED = 20.0
_MIN_SECONDS, _MAX_SECONDS = 5 / 6, 7.0


@dataclass(frozen=True)
class CueRules:
    """`reading_speed` is in characters a second, spaces included."""

    line_width: int
    lines: int
    reading_speed: float
    min_seconds: float
    max_seconds: float
    max_chars: float

    @classmethod
    def of(
        cls,
        line_width: int | None = None,
        lines: int | None = None,
        reading_speed: float | None = None,
        min_seconds: float | None = None,
        max_seconds: float | None = None,
        max_chars: int | None = None,
    ) -> "CueRules":
        """What is not given is the usual, or as near to that as the rest allows."""
        check_limits(max_seconds, max_chars, min_seconds)
        if not all(value is None or value > 0 for value in (line_width, reading_speed)):
            raise ProsodyError("the line width and the reading speed must be above 0")
        if (lines := _LINES if lines is None else lines) not in range(1, MOST_LINES + 1):
            raise ProsodyError(f"a cue has 1 to {MOST_LINES} lines, not {lines}")
        max_seconds = max_seconds or max(_MAX_SECONDS, min_seconds or 0)
        return cls(
            line_width or max(_LINE_WIDTH, math.ceil((max_chars or 0) / lines)),
            lines,
            reading_speed or _READING_SPEED,
            min(_MIN_SECONDS, max_seconds) if min_seconds is None else min_seconds,
            max_seconds,
            max_chars or math.inf,
        )
