"""Writing SRT and WebVTT, through pysubs2: a cue for each sentence, or for each piece of a long one."""

import html
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pysubs2

from prosody.formats.output import filled_times, one_recording
from prosody.text.limits import best_cuts, check_limits
from prosody.transcripts.spacing import join_words
from prosody.transcripts.transcript import Transcript

_LINE_LENGTH = 42  # characters; a cue has two lines
_CUE_SECONDS = 7.0
_SHORTEST = 0.7  # seconds on screen for a cue whose words take no time
_COMMA = 0.4  # a comma counts as a boundary this likely
_UNLIKELY = 0.01  # a boundary after any word, where no model has said
_JOINER = "\u2060"  # invisible


def wrapped(words: Sequence[str], attached: Sequence[bool] | None = None) -> list[str]:
    """One line, or the two most even ones."""

    def line(part: slice) -> str:
        return join_words(words[part], None if attached is None else attached[part])

    cuts = [at for at, word in enumerate(words) if word][1:]
    if len(whole := line(slice(None))) <= _LINE_LENGTH or not cuts:
        return [whole]
    cut = min(cuts, key=lambda at: abs(2 * len(line(slice(at))) + 1 - len(whole)))
    return [line(slice(cut)), line(slice(cut, None))]


def _as_text(line: str, format: str) -> str:
    """Keep players, and pysubs2, from reading words as markup. SRT has no escapes, so tags are broken up."""
    line = re.sub(r"\\", "\\\\" + _JOINER, line)
    if format == "vtt":
        return html.escape(line, quote=False).replace("{", "&#123;").replace("}", "&#125;")
    return line.replace("<", "<" + _JOINER).replace("-->", f"--{_JOINER}>").replace("{", "｛").replace("}", "｝")


def _cues(transcript: Transcript, max_seconds: float, max_chars: int) -> Iterator[tuple[float, float, list[str]]]:
    start, end = filled_times(transcript, "a subtitle file")
    shown = [" ".join(word.split()) for word in transcript.display]
    probability = (
        np.full(len(transcript), _UNLIKELY) if transcript.su_prob is None else np.nan_to_num(transcript.su_prob)
    )
    probability = np.maximum(probability, [_COMMA if word.endswith(",") else 0.0 for word in shown])
    attached = None if transcript.attached is None else transcript.attached.tolist()

    def lines(span: slice) -> list[str]:
        return wrapped(shown[span], None if attached is None else attached[span])

    for first, stop in transcript.spans():
        words = shown[first:stop]

        def fits(low: int, high: int, first: int = first) -> bool:
            return (
                max_chars > 2 * _LINE_LENGTH or max(map(len, lines(slice(first + low, first + high)))) <= _LINE_LENGTH
            )

        cuts = best_cuts(
            probability[first:stop], words, (start[first:stop], end[first:stop]), max_seconds, max_chars, fits
        )
        for low, high in zip([0, *cuts], [*cuts, len(words)]):
            if any(words[low:high]):
                span = slice(first + low, first + high)
                yield max(start[span].min(), 0), max(end[span].max(), 0), lines(span)


def write(
    transcripts: Sequence[Transcript], format: str, max_seconds: float | None = None, max_chars: int | None = None
) -> Iterator[str]:
    one_recording(transcripts, "a subtitle file")
    check_limits(max_seconds, max_chars)
    seconds, subtitles = max_seconds or _CUE_SECONDS, pysubs2.SSAFile()
    cues = [cue for transcript in transcripts for cue in _cues(transcript, seconds, max_chars or 2 * _LINE_LENGTH)]
    cues = sorted(cues, key=lambda cue: cue[0]) if len(transcripts) > 1 else cues
    for (start, end, lines), following in zip(cues, [*(cue[0] for cue in cues[1:]), np.inf]):
        end = end if end > start else max(min(start + min(_SHORTEST, seconds), following), start + 0.001)
        text = r"\N".join(_as_text(line, format) for line in lines)
        subtitles.append(pysubs2.SSAEvent(round(1000 * start), round(1000 * end), text))
    yield subtitles.to_string(format)
