"""Making one recording look like what other recognisers, in other set-ups, would have written for it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from num2words import num2words

from prosody import languages
from prosody.features.norms import Norms
from prosody.features.observation import Observation, observe
from prosody.features.table import Columns, shifted
from prosody.formats.rows import concatenate
from prosody.plumbing.arrays import Array
from prosody.training.data import Example
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import split_marks, token_of

Random = np.random.Generator
_NUMBER = re.compile(r"(\$?)(\d{1,3}(?:,\d{3}){0,3}|\d{1,9})(\.\d{1,3})?(%?)")
_TIMING_STYLES = {"own": 0.44, "ctc": 0.14, "whisper": 0.1, "abutting": 0.05, "starts": 0.06, "none": 0.21}

# How often each guise is chosen.
_KEEPS_AUDIO, _ONE_MICROPHONE, _SPELLS_NUMBERS = 0.6, 0.35, 0.6
_CLEAN_STYLE_DROPS_FILLERS, _OTHER_STYLE_DROPS_FILLERS = 0.7, 0.2
_NO_DIARISER, _REMARK_UNHEARD = 0.7, 0.8
_ERROR_RATES = {0.0: 0.4, 0.03: 0.3, 0.08: 0.2, 0.16: 0.1}
_DIARISER_SLIPS = {-1: 0.06, 0: 0.88, 1: 0.06}  # it is a word early or late at some changes

_MOST_ERRORS_WITH_AUDIO = 0.35
_DELETIONS = 1 / 4  # of the errors
_REMARK_WORDS = 2  # at most
_PAUSE_FACTOR_SPREAD = 0.25  # of its logarithm

# Seconds. A pair is the range of a uniform draw.
_TURN_GAP = (0.1, 0.8)  # the mean gap between sentences that overlapped
_CTC_LATE, _CTC_EARLY = (0.01, 0.07), (0.0, 0.05)
_CTC_PAUSE = 0.1
_CTC_EARLIER_AT_PAUSE = (0, 0.15)
_CTC_MOST_CUT = 0.4  # of a word's duration, at each end
_WHISPER_JITTER, _WHISPER_CLEAR_PAUSE = 0.04, 0.5
_WHISPER_SHOWS = (0.2, 0.9)  # the share of the clear pauses
_TRANSDUCER_LATE = (0, 0.1)
_FRAME, _TRANSDUCER_FRAME = 0.02, 0.04


def _drawn(shares: dict[Any, float], random: Random, size: int | None = None) -> Any:
    return random.choice(list(shares), size, p=list(shares.values()))


def _in_frames(times: Array, frame: float) -> Array:
    return np.round(times / frame) * frame


def on_one_channel(channels: Sequence[Transcript], random: Random) -> Transcript:
    """All speakers' sentences one after another, as a single microphone's recogniser would write them."""
    sentences = [
        replace(channel, speakers=[channel.channel] * len(channel)).take(slice(*span))
        for channel in channels
        for span in channel.spans()
    ]
    timed = [(span, sentence) for sentence in sentences if (span := sentence.time_span(0, len(sentence)))]
    spread = random.uniform(*_TURN_GAP)
    clock = latest = 0.0
    parts = []
    for (start, end), sentence in sorted(timed, key=lambda pair: pair[0]):
        if end < latest and len(sentence) <= _REMARK_WORDS and random.random() < _REMARK_UNHEARD:
            continue  # a short remark under someone else's speech goes unheard
        shift = clock + (start - latest if start >= latest else random.exponential(spread)) - start
        parts.append(replace(sentence, start=sentence.start + shift, end=sentence.end + shift))
        clock, latest = end + shift, max(latest, end)
    merged = concatenate(parts)
    if random.random() < _NO_DIARISER:
        return replace(merged, speakers=None)
    source = np.arange(len(merged)) + _drawn(_DIARISER_SLIPS, random, len(merged))
    return replace(merged, speakers=np.array(merged.speakers)[source.clip(0, len(merged) - 1)].tolist())


@cache
def _spoken(token: str) -> list[str]:
    if not (number := _NUMBER.fullmatch(token)):
        return [token]
    dollars, whole, fraction, percent = number.groups()
    is_year = re.fullmatch(r"(19|20)\d\d", token)
    text = num2words(int(whole.replace(",", "")), to="year" if is_year else "cardinal").replace(" and", "")
    if fraction:
        text += " point " + " ".join(num2words(int(digit)) for digit in fraction.removeprefix("."))
    if percent:
        text += " percent"
    if dollars and not fraction:
        text += " dollars"
    return re.findall(r"[a-z]+", text)


def _shown_part(word: str, shown: str, is_last: bool) -> str:
    """The display form of one of the words that `shown` is spoken as. The last of them takes its marks."""
    if token_of(shown) == word:
        return shown
    _, marks = split_marks(shown)
    return word + marks if is_last else word


def numbers_spelled_out(channel: Transcript) -> Transcript:
    spoken = [_spoken(token_of(word)) for word in channel.words]
    counts = np.array([len(words) for words in spoken])
    source = np.repeat(np.arange(len(channel)), counts)
    place = np.arange(len(source)) - np.repeat(np.cumsum(counts) - counts, counts)
    longer, is_last = replace(channel, phones=None).take(source), place == counts[source] - 1
    step = (longer.end - longer.start) / counts[source]
    words = [word for parts in spoken for word in parts]
    text = longer.text and list(map(_shown_part, words, longer.text, is_last.tolist()))
    start = np.where(place == 0, longer.start, longer.start + step * place)
    end = np.where(is_last, longer.end, longer.start + step * (place + 1))
    su = np.where(is_last, longer.units, np.int8(Unit.NONE))
    return replace(longer, words=words, text=text, start=start, end=end, su=su)


def without_some_words(
    channel: Transcript, random: Random, error_rate: float, fillers: Collection[str] | None
) -> Transcript:
    dropped = random.random(len(channel)) < error_rate * _DELETIONS
    if fillers is not None:  # repeats go too
        tokens = np.array([token_of(word) for word in channel.words])
        dropped |= np.isin(tokens, list(fillers)) | np.append(tokens[1:] == tokens[:-1], False)
    dropped[0] = False
    rows = np.flatnonzero(~dropped)
    return replace(channel.take(rows), su=np.maximum.reduceat(channel.units, rows))


def retimed(channel: Transcript, style: str, random: Random) -> Transcript:
    start, end, size = channel.start, channel.end, len(channel)
    following = shifted(start, 1)
    gap = np.nan_to_num(np.maximum(following - end, 0))
    if style == "ctc":  # words start late and end early, so every pair has a gap
        duration = np.maximum(end - start, 0)
        start = start + np.minimum(random.uniform(*_CTC_LATE, size), _CTC_MOST_CUT * duration)
        early = random.uniform(*_CTC_EARLY, size)
        early += np.where(gap > _CTC_PAUSE, random.uniform(*_CTC_EARLIER_AT_PAUSE, size), 0)
        end = end - np.minimum(early, _CTC_MOST_CUT * duration)
    elif style in ("whisper", "abutting"):  # pauses vanish into the word before or after
        shown = random.uniform(*_WHISPER_SHOWS) * np.minimum(gap / _WHISPER_CLEAR_PAUSE, 1) if style == "whisper" else 0
        hidden = random.random(size) >= shown
        backward = random.random(size) < random.random()
        jitter = random.normal(0, _WHISPER_JITTER, size)
        joint = np.where(backward, end, following) + (jitter if style == "whisper" else 0)
        hidden &= ~np.isnan(joint)
        start, end = np.where(np.roll(hidden, 1), np.roll(joint, 1), start), np.where(hidden, joint, end)
    elif style == "starts":
        start = _in_frames(start + random.uniform(*_TRANSDUCER_LATE, size), _TRANSDUCER_FRAME)
        end = np.full(size, np.nan)
    elif style == "none":
        start = end = np.full(size, np.nan)
    if style in ("ctc", "whisper"):
        start, end = _in_frames(start, _FRAME), _in_frames(end, _FRAME)
    return replace(channel, start=start, end=end, phones=None)


def _stretched_pauses(channel: Transcript, factor: float) -> Transcript:
    gap = np.nan_to_num(np.maximum(shifted(channel.start, 1) - channel.end, 0))
    delay: Array = np.append(0, np.cumsum(gap * (factor - 1))[:-1])
    return replace(channel, start=channel.start + delay, end=channel.end + delay)


def _disguise(
    channels: Sequence[Transcript], heard: Sequence[Columns], random: Random, language: str
) -> tuple[list[Transcript], list[Columns], float]:
    """A recording's channels in a random guise, their acoustic features, and a word error rate to apply."""
    if any(heard) and random.random() < _KEEPS_AUDIO:
        # There is little audio, so its words are often garbled: the network must listen, not memorise.
        return list(channels), list(heard), random.uniform(0, _MOST_ERRORS_WITH_AUDIO)
    error_rate = _drawn(_ERROR_RATES, random)
    if len(channels) > 1 and random.random() < _ONE_MICROPHONE:
        channels = [on_one_channel(channels, random)]
    if len(channels) == 1:
        channels = [_stretched_pauses(channels[0], float(np.exp(random.normal(0, _PAUSE_FACTOR_SPREAD))))]
    if random.random() < _SPELLS_NUMBERS and language == languages.DEFAULT:
        channels = [numbers_spelled_out(channel) for channel in channels]
    style = _drawn(_TIMING_STYLES, random)
    is_clean = style in ("whisper", "none")
    drop_fillers = random.random() < (_CLEAN_STYLE_DROPS_FILLERS if is_clean else _OTHER_STYLE_DROPS_FILLERS)
    fillers = languages.language(language).fillers if drop_fillers else None
    channels = [without_some_words(channel, random, error_rate, fillers) for channel in channels]
    return [retimed(channel, style, random) for channel in channels], [{} for _ in channels], error_rate


def disguised(
    examples: Sequence[Example], norms: Norms, random: Random, language: str = languages.DEFAULT
) -> tuple[list[Example], float]:
    """The examples of one recording in a random guise, and a word error rate to apply."""
    channels = [replace(example.reference, speakers=None) for example in examples]
    channels, heard, error_rate = _disguise(channels, [example.heard for example in examples], random, language)
    seen = observe(channels, norms, heard)
    return [Example(examples[0].dataset, *parts) for parts in zip(channels, seen, heard)], error_rate


def all_disguised(examples: Sequence[Example], norms: Norms, seed: int, language: str) -> list[Example]:
    random = np.random.default_rng(seed)
    recordings = groupby(examples, lambda example: (example.dataset, example.reference.recording))
    return [example for _, group in recordings for example in disguised(list(group), norms, random, language)[0]]


def misheard(observation: Observation, rate: float, random: Random) -> Observation:
    tokens = list(observation.tokens)
    wrong = np.flatnonzero(random.random(len(tokens)) < rate)
    for at, source in zip(wrong.tolist(), random.integers(len(tokens), size=len(wrong)).tolist()):
        tokens[at] = observation.tokens[source]
    return replace(observation, tokens=tokens, memo={})
