"""Times as clocks show them."""

CLOCK = r"\d{1,6}(?::\d{1,2}){1,2}(?:[.,]\d{1,9})?"


def clock_seconds(text: str) -> float:
    """The seconds of `01:02:03,5`, `02:03.5` or `3.5`."""
    seconds = 0.0
    for part in text.replace(",", ".").split(":"):
        seconds = 60 * seconds + float(part)
    return round(seconds, 6)


def clock_text(seconds: int) -> str:
    """As in `01:02:03`."""
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
