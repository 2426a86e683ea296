"""Pitch and energy features of words (Kolář 6.3 and 6.5), and the pauses that can be heard."""

import numpy as np

from prosody.acoustics import tail
from prosody.acoustics.check import check_audio
from prosody.acoustics.fit import in_audio_time
from prosody.acoustics.octaves import TiedMixture
from prosody.acoustics.pitch import FRAME_RATE, Tracks, track_audio
from prosody.acoustics.silence import longest_runs, quiet_frames, recover_pauses, to_frames
from prosody.acoustics.stylise import median_filter, stylise
from prosody.features.table import Columns, group_mean, local_mean, ratio, shifted
from prosody.features.timing import gaps, run_numbers, speaker_numbers
from prosody.features.voices import cluster_voices
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel
from prosody.transcripts.transcript import Transcript

_VOICE_PAUSE = 0.25
_TAIL = 0.06  # CTC models end words early, so a word's frames reach this far into the pause after it
_PITCH_REACH, _ENERGY_REACH = 3, 2  # further words on each side of a boundary, between which a reset is measured
_LEVEL_REACH = 8  # earlier words against which a word's energy is measured

# A word is measured over these parts: F0 in all of it and in its first and last voiced region, and energy in all
# of it and in its voiced frames.
_PARTS = ("word", "first", "last", "rms", "voiced")
_WORD, _FIRST_REGION, _LAST_REGION, _RMS, _VOICED_RMS = range(len(_PARTS))
_STATISTICS = ("beg", "end", "avg", "min", "max")
_BEGIN, _END, _MEAN, _MIN, _MAX = range(len(_STATISTICS))
_SINGLES = ("pwl.first", "pwl.last", "slope.first", "slope.last", "frames")
_FIRST_HEIGHT, _LAST_HEIGHT, _FIRST_SLOPE, _LAST_SLOPE, _VOICED_FRAMES = range(len(_SINGLES))


@kernel
def _summarise(values: Array, f0: Array, first: int, stop: int, voiced_only: bool, summary: Array) -> None:
    """Fill in the _STATISTICS of a range of frames."""
    total, count = 0.0, 0
    for frame in range(first, stop):
        if f0[frame] > 0 or not voiced_only:
            value = values[frame]
            if count == 0:
                summary[_BEGIN] = summary[_MIN] = summary[_MAX] = value
            summary[_END] = value
            summary[_MIN] = min(summary[_MIN], value)
            summary[_MAX] = max(summary[_MAX], value)
            total += value
            count += 1
    if count:
        summary[_MEAN] = total / count


@kernel
def _measure(f0: Array, contour: Array, slope: Array, rms: Array, first: Array, stop: Array) -> tuple[Array, Array]:
    """For each word, the _STATISTICS of its _PARTS, and its _SINGLES."""
    summaries = np.full((len(first), len(_PARTS), len(_STATISTICS)), np.nan, np.float32)
    singles = np.full((len(first), len(_SINGLES)), np.nan, np.float32)
    for word in range(len(first)):
        low, high = first[word], stop[word]
        _summarise(rms, f0, low, high, False, summaries[word, _RMS])
        while low < high and f0[low] <= 0:
            low += 1
        while low < high and f0[high - 1] <= 0:
            high -= 1
        if low < high:
            first_end, last_start = low, high - 1
            while first_end < high and f0[first_end] > 0:
                first_end += 1
            while last_start > low and f0[last_start - 1] > 0:
                last_start -= 1
            _summarise(f0, f0, low, high, True, summaries[word, _WORD])
            _summarise(f0, f0, low, first_end, True, summaries[word, _FIRST_REGION])
            _summarise(f0, f0, last_start, high, True, summaries[word, _LAST_REGION])
            _summarise(rms, f0, low, high, True, summaries[word, _VOICED_RMS])
            singles[word, _FIRST_HEIGHT] = contour[low]
            singles[word, _LAST_HEIGHT] = contour[high - 1]
            singles[word, _FIRST_SLOPE] = slope[low]
            singles[word, _LAST_SLOPE] = slope[high - 1]
            singles[word, _VOICED_FRAMES] = np.count_nonzero(f0[low:high])
    return summaries, singles


def _measures(f0: Array, contour: Array, slope: Array, rms: Array, first: Array, stop: Array) -> Columns:
    summaries, singles = _measure(f0, contour, slope, rms, first, stop)
    return dict(zip(_SINGLES, singles.T)) | {
        f"{part}.{statistic}": summaries[:, row, column]
        for row, part in enumerate(_PARTS)
        for column, statistic in enumerate(_STATISTICS)
    }


def _voices(tracks: Tracks, first: Array, stop: Array, spurt: Array) -> Array:
    raw = _measures(tracks.f0, tracks.f0, tracks.f0, tracks.rms, first, stop)
    frames = np.nan_to_num(raw["frames"])
    total = np.bincount(spurt, frames)
    pitch = ratio(np.bincount(spurt, frames * np.nan_to_num(np.log(raw["word.avg"]))), total)
    return cluster_voices(pitch, total)[spurt]


def _corrected(f0: Array, voice: Array, first: Array, stop: Array) -> tuple[Array, Array]:
    """F0 without octave errors, and each word's baseline. A frame belongs to the last word begun."""
    timed = np.flatnonzero(stop > first)
    voiced, baseline = np.flatnonzero(f0).astype(np.int32), np.full(len(voice), np.nan, np.float32)
    corrected = f0.copy()
    if len(timed) and len(voiced):
        timed = timed[np.argsort(first[timed], kind="stable")]
        owned = np.diff(np.searchsorted(voiced, first[timed[1:]]), prepend=0, append=len(voiced))  # frames of each
        in_word = voiced < np.repeat(stop[timed].astype(np.int32), owned)
        frame_voice = np.repeat(voice[timed].astype(np.int32), owned)
        for number in np.unique(voice):
            theirs = frame_voice == number
            if len(evidence := f0[voiced[theirs & in_word]]):
                mixture = TiedMixture.fit(evidence)
                corrected[voiced[theirs]] = mixture.correct(f0[voiced[theirs]])
                baseline[voice == number] = mixture.baseline
    return median_filter(corrected), baseline


def _reset(level: Array, reach: int) -> Array:
    """How much higher the words after each boundary are than those before it."""
    return shifted(local_mean(level, 0, reach), 1) - local_mean(level, reach, 0)


def _pitch_columns(measured: Columns, baseline: Array, voice: Array, spurt: Array) -> Columns:
    edges = {
        "first": measured["word.beg"],
        "last": measured["word.end"],
        "pwl_first": measured["pwl.first"],
        "pwl_last": measured["pwl.last"],
    }
    columns = {
        "f0.baseline": baseline,
        "f0.max": measured["word.max"],
        "f0.mean": measured["word.avg"],
        "f0.min": measured["word.min"],
        "f0.last.max": measured["last.max"],
        "f0.last.min": measured["last.min"],
        **{f"f0.{name}": values for name, values in edges.items()},
    }
    pairs = {f"{name}__baseline": (values, baseline) for name, values in edges.items()}
    pairs["last__first"] = edges["last"], shifted(edges["first"], 1)
    pairs["pwl_last__pwl_first"] = edges["pwl_last"], shifted(edges["pwl_first"], 1)
    for name, (value, reference) in pairs.items():
        difference = value - reference
        columns[f"f0.diff.{name}"] = difference
        columns[f"f0.logdiff.{name}"] = np.sign(difference) * np.log1p(np.abs(difference))
        columns[f"f0.ratio.{name}"] = value / reference
        columns[f"f0.logratio.{name}"] = np.log(value / reference)
    for region in ("first", "last"):
        for measure in _STATISTICS:
            columns[f"f0.ratio.{region}_{measure}__baseline"] = measured[f"{region}.{measure}"] / baseline
        columns[f"f0.slope.{region}"] = measured[f"slope.{region}"]
    columns["f0.slope.diff.last__first"] = measured["slope.last"] - shifted(measured["slope.first"], 1)
    # Ours: measures against the voice's and the nearby speech's level, which need no speaker labels.
    level, last = np.log(measured["word.avg"]), np.log(measured["pwl.last"])
    reset = _reset(level, _PITCH_REACH)
    return columns | {
        "f0.level": level - group_mean(level, voice)[voice],
        "f0.level.last": last - group_mean(level, voice)[voice],
        "f0.level.spurt": last - group_mean(level, spurt)[spurt],
        "f0.rise": last - np.log(measured["last.min"]),
        "f0.fall": np.log(measured["word.max"]) - last,
        "f0.reset": reset,
        "f0.jump": np.abs(reset),
    }


def _energy_columns(measured: Columns, turn: Array) -> Columns:
    columns = {}
    for prefix, part in (("RMS", "rms"), ("RMS.voiced", "voiced")):
        turn_mean = group_mean(measured[f"{part}.avg"], turn)[turn]
        for name, measure in (("max", "max"), ("mean", "avg"), ("min", "min")):
            columns[f"{prefix}.{name}"] = measured[f"{part}.{measure}"]
            columns[f"{prefix}.{name}.norm"] = ratio(measured[f"{part}.{measure}"], turn_mean)
    level = np.log(measured["rms.max"] + 1e-5)
    reset = _reset(level, _ENERGY_REACH)
    return columns | {
        "RMS.level": level - local_mean(level, _LEVEL_REACH, 0),
        "RMS.reset": reset,
        "RMS.jump": np.abs(reset),
    }


def acoustic_features(transcript: Transcript, tracks: Tracks) -> Columns:
    """The features, and as `start` and `end` the word times with hidden pauses recovered."""
    quiet, frames = quiet_frames(tracks), len(tracks.f0)
    start, end = recover_pauses(transcript.start, transcript.end, quiet)
    pause = gaps(start, end)
    first = np.minimum(to_frames(start), frames)
    stop = np.minimum(to_frames(end + np.minimum(np.nan_to_num(pause), _TAIL)), frames)
    stop[np.isnan(start)] = 0
    spurt = run_numbers(pause > _VOICE_PAUSE)
    voice = speaker_numbers(transcript.speakers, len(transcript))
    if not voice.any():
        voice = _voices(tracks, first, stop, spurt)
    changes_voice = np.append(voice[1:] != voice[:-1], False)
    f0, baseline = _corrected(tracks.f0, voice, first, stop)
    contour, slope = stylise(f0)
    measured = _measures(f0, contour, slope, tracks.rms, first, stop)
    del f0, contour, slope  # 15 MB each for ten hours
    middle = (start + end) / 2
    timed = ~np.isnan(middle + shifted(middle, 1))
    _, silent_frames = longest_runs(quiet, to_frames(middle), np.where(timed, to_frames(shifted(middle, 1)), 0))
    # Raw F0, since correcting octaves by the speaker's range would take away a question's highest rises.
    tails = tail.tail_measures(tracks.f0, tracks.low_rms, first[np.searchsorted(spurt, spurt)], stop)
    columns = {
        **_pitch_columns(measured, baseline, voice, spurt),
        **_energy_columns(measured, run_numbers(changes_voice)),
        **{f"f0.tail.{name}": values for name, values in zip(tail.NAMES, tails.T)},
        "pause.silence": np.where(timed, silent_frames / FRAME_RATE, np.nan),
        "turn.voice_change": changes_voice,
    }
    return {name: values.astype(np.float32) for name, values in columns.items()} | {"start": start, "end": end}


def fitted_features(transcript: Transcript, tracks: Tracks) -> Columns:
    """The features of the words that the audio fits; the others' are missing. Times stay on the transcript's clock.
    The columns `offset` and `doubtful` are there if the fit has an offset, or is doubtful."""
    fit = check_audio(transcript, tracks)
    if not fit.usable.any() or not tracks.f0.any():
        return {}
    columns = acoustic_features(in_audio_time(transcript, fit.offset, fit.usable), tracks)
    start, end = columns.pop("start") - fit.offset, columns.pop("end") - fit.offset
    for values in columns.values():
        values[~fit.usable] = np.nan
    if fit.offset:
        columns["offset"] = np.full(len(transcript), fit.offset)
    if fit.is_doubtful:
        columns["doubtful"] = np.ones(len(transcript), bool)
    return columns | {
        "start": np.where(fit.usable, start, transcript.start),
        "end": np.where(fit.usable, end, transcript.end),
    }


def listen(transcript: Transcript) -> Columns:
    """The acoustic features from a transcript's audio. There are none if it has no voice in it, or does not fit."""
    if transcript.audio is None or not transcript.has_times:
        return {}
    return fitted_features(transcript, track_audio(transcript.audio))


def acoustic_names() -> list[str]:
    nothing = np.zeros(1, np.float32)
    columns = acoustic_features(Transcript.from_words(["a"]), Tracks(nothing, nothing, nothing, nothing))
    return [name for name in columns if name not in ("start", "end")]
