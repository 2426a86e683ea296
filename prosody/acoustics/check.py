"""The one check of audio against words: it stops where the cause of a misfit is clear, and otherwise warns."""

import logging

import numpy as np

from prosody.acoustics.activity import NEAR, TURNS, Agreement, Changes, WordSpans, heard_activity
from prosody.acoustics.audio import open_audio
from prosody.acoustics.fit import Fit, find_fit, in_audio_time, is_clearly_better
from prosody.acoustics.pitch import FRAME_RATE, Tracks, track_audio
from prosody.acoustics.speed import find_time_factor
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import spoken_rows

_MOST = 0.8  # of the words; if the audio fits fewer, a cause is looked for
_LEAST_WORDS = 30  # for any search of a cause
_INVENTED_SECONDS = 30.0  # Whisper pads the audio to its window, and can invent words up to the end of that
_INVENTED_SHARE = 0.25  # of the words; later ones are taken for invented if they are no more
_NO_AGREEMENT = 2.5
_WORDS_IN_SILENCE = 0.04  # the share; noise and music leave no silence, and so never prove audio wrong
_PROOF_WORDS, _PROOF_LOOSE_WORDS = 150, 600  # Whisper's times can be astray for hundreds of words
_PROOF_PAUSES = 20
_MEASURED_VARIATION = 0.2  # of the log duration from word to word
_ROUGH_OFFSET = NEAR  # frames by which times that are only roughly right may be off


def _check_length(transcript: Transcript, audio: AudioSource, length: float, fit: Fit) -> None:
    start = WordSpans.of(transcript).start + fit.offset
    share = np.mean(fit.outside & (start > 0))
    if start.max() > length + _INVENTED_SECONDS:
        is_wrong = share > _INVENTED_SHARE or not fit.usable.any()
    else:
        is_wrong = share > 1 / 2 and not fit.is_sure
    if is_wrong:
        remedy = (
            "it fits the words before that, so it is cut short" if fit.is_sure else "check that it is the right audio"
        )
        raise ProsodyError(
            f"{transcript.recording} has a word at {np.nanmax(transcript.start):.1f} s, but {audio.path} ends at "
            f"{length:.1f} s; {remedy}"
        )


def _check_speed(transcript: Transcript, audio: AudioSource, tracks: Tracks, fit: Fit) -> None:
    if (factor := find_time_factor(transcript, tracks, fit.score)) is None:
        return
    if 1 / 2 < factor < 2:
        cause = "the audio has another speed, or its clock drifts; give the audio that was recognised"
    else:
        cause = "they are in other units than seconds, or come from a wrong frame shift or sample rate"
    raise ProsodyError(
        f"the word times of {transcript.recording} fit {audio.path} only when multiplied by {factor:.5g}: {cause}"
    )


def _check_channel(transcript: Transcript, audio: AudioSource, fit: Fit) -> None:
    if not isinstance(audio.channel, int):
        return
    with open_audio(audio) as sound:
        others = [number for number in range(sound.channels) if number != audio.channel and sound.channels > 1]
    for number in others:
        other = find_fit(transcript, track_audio(audio._replace(channel=number)))
        if other.is_sure and other.usable.mean() >= _MOST and is_clearly_better(other.score, fit.score):
            raise ProsodyError(
                f"the words of {transcript.recording}, channel {transcript.channel}, are spoken in channel "
                f"{number + 1} of {audio.path}, not in its channel {audio.channel + 1} (counted from 1); "
                "the channels are swapped or wrongly named"
            )


def _can_prove_wrong(transcript: Transcript) -> bool:
    """Whether the times are so many and so exact that the right audio would surely agree with them."""
    spans, duration = WordSpans.of(transcript), transcript.end - transcript.start
    timed = duration > 0
    if timed.sum() < (_PROOF_LOOSE_WORDS if spans.are_loose else _PROOF_WORDS) or spans.pauses < _PROOF_PAUSES:
        return False
    # Times that were shared out among a segment's words, evenly or by their letters, are no measurements.
    paces = duration[timed], (duration / spans.speech)[timed]
    return all(np.median(np.abs(np.diff(np.log(pace)))) > _MEASURED_VARIATION for pace in paces)


def _check_recording(transcript: Transcript, audio: AudioSource, tracks: Tracks, fit: Fit) -> None:
    if fit.score >= _NO_AGREEMENT or fit.silent.mean() < _WORDS_IN_SILENCE or not _can_prove_wrong(transcript):
        return
    # Rough times follow the turns, though not the words.
    turns = Changes.of(heard_activity(tracks), TURNS)
    if Agreement(WordSpans.of(transcript), turns).best(within=_ROUGH_OFFSET).score < _NO_AGREEMENT:
        raise ProsodyError(
            f"the speech in {audio.path} does not follow the words of {transcript.recording} at any offset, and "
            f"{fit.silent.mean():.0%} of them fall into its silences; check that it is the right audio, or leave it out"
        )


def _warnings(transcript: Transcript, audio: AudioSource, has_voice: bool, fit: Fit) -> list[str]:
    words = f"the words of {transcript.recording}, channel {transcript.channel}"
    if not has_voice:
        return [f"{audio.path} has no voice in it for {words}, so it is not used"]
    if not fit.usable.any():
        return [f"{audio.path} cannot be shown to fit {words}, so sentences are found without it"]
    warnings = []
    if fit.offset:
        warnings.append(
            f"{audio.path} is {abs(fit.offset):.2f} s {'later' if fit.offset > 0 else 'earlier'} than {words}; "
            "this offset is corrected for listening and in Kaldi or Lhotse output; others keep the input's times"
        )
    for left_out, problem in ((fit.outside, "does not reach"), (~fit.usable & ~fit.outside, "does not fit")):
        if left_out.any():
            start = WordSpans.of(transcript).start[left_out]
            warnings.append(
                f"{audio.path} {problem} {len(start)} of {words}, between {start.min():.1f} and {start.max():.1f} s, "
                "so it is not used for them"
            )
    return warnings


def check_audio(transcript: Transcript, tracks: Tracks) -> Fit:
    """How the transcript's audio, whose tracks these are, may be used. It must have times, and no non-words."""
    assert transcript.audio is not None
    audio, has_voice = transcript.audio, bool(tracks.f0.any())
    fit = find_fit(transcript, tracks)
    if fit.usable.mean() < _MOST and len(transcript) >= _LEAST_WORDS:
        _check_channel(transcript, audio, fit)
        if has_voice:
            _check_speed(transcript, audio, tracks, fit)
    if fit.outside.any():
        _check_length(transcript, audio, len(tracks.f0) / FRAME_RATE, fit)
    if has_voice and not fit.usable.any():
        _check_recording(transcript, audio, tracks, fit)
    for warning in _warnings(transcript, audio, has_voice, fit):
        logging.getLogger("prosody").warning(warning)
    return fit


def placed_in_audio(transcript: Transcript, tracks: Tracks) -> Transcript:
    """Any transcript with the times at which its words are heard, for jobs that cannot be done without audio.
    So where nothing is sure, the audio gets the benefit of the doubt."""
    rows = spoken_rows(transcript.words)
    if not (spoken := transcript.take(rows)).has_times:
        return transcript
    fit, usable = check_audio(spoken, tracks), np.ones(len(transcript), bool)
    usable[rows] = fit.usable if fit.is_sure else ~fit.outside
    return in_audio_time(transcript, fit.offset, usable)
