"""Reading Kaldi data dirs: text, segments, utt2spk, utt2lang, wav.scp, and a ctm for word times."""

import logging
import re
from collections import defaultdict, deque
from dataclasses import replace
from pathlib import Path

from prosody.acoustics.wav_scp import OWN_SIDES, Side, WavScp, read_sides
from prosody.formats import ctm
from prosody.formats.lent_times import spelling, with_times
from prosody.formats.rows import Source, join_segments
from prosody.formats.segments import Segment, read_segments
from prosody.formats.utterances import spoken_by
from prosody.plumbing import files
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.transcripts.channels import audio_channels
from prosody.transcripts.transcript import ALL_CHANNELS, Transcript, by_recording

_SENTENCE_NUMBER = re.compile(r"[0-9]{6,9}$")
_log = logging.getLogger(__name__)


def _table(path: Path) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for number, (key, *values) in Source(path, files.read_lines(path) if path.exists() else []).fields():
        if key in table:
            raise at_line(path, number, f"{key} is listed twice; run utils/fix_data_dir.sh")
        table[key] = values
    return table


def _column(path: Path) -> dict[str, str]:
    return {key: values[0] for key, values in _table(path).items() if values}


def _side(segment: Segment, sides: dict[str, Side]) -> Side:
    if segment.channel:
        return Side(segment.recording, segment.channel, None)
    return sides.get(segment.recording, Side(segment.recording, "1", ALL_CHANNELS))


def _from_text(folder: Path, sides: dict[str, Side]) -> list[Transcript]:
    segments = read_segments(folder / "segments") if (folder / "segments").exists() else None
    speakers, languages = _column(folder / "utt2spk"), _column(folder / "utt2lang")
    is_ours, parts = (folder / OWN_SIDES).exists(), []
    for utterance, words in _table(folder / "text").items():
        if segments is not None and utterance not in segments:
            raise ProsodyError(f"{folder / 'segments'} lacks the utterance {utterance}; run utils/fix_data_dir.sh")
        segment = segments[utterance] if segments else Segment(utterance, 0.0, None)
        recording, channel, audio_channel = _side(segment, sides)
        part = Transcript.from_words(words, None, None, recording, channel, audio_channel=audio_channel)
        speaker = speakers.get(utterance, utterance)
        if speaker != utterance and not (is_ours and speaker == segment.recording):  # these stand for no speaker
            part = spoken_by(part, speaker)
        # Our sentences are numbered, since their starts need not be in order.
        numbered = _SENTENCE_NUMBER.search(utterance) if is_ours else None
        parts.append(
            (int(numbered[0]) if numbered else segment.start, replace(part, language=languages.get(utterance)))
        )
    return join_segments(parts)


def _from_ctm(folder: Path, sides: dict[str, Side]) -> list[Transcript]:
    """Kaldi's CTMs have the channel 1 whatever the audio is, so a lone 1 leaves the choice to the data dir."""
    recordings = by_recording(ctm.read(Source(folder / "ctm", files.read_lines(folder / "ctm"))))
    named = {(side.recording, side.channel): side for side in sides.values()}
    transcripts = []
    for recording, channels in recordings.items():
        for transcript in channels:
            side = named.get(transcript.key)
            if side is None and len(channels) == 1 and transcript.channel == "1":
                side = _side(Segment(recording, 0.0, None), sides)
            transcripts.append(replace(transcript, **side._asdict()) if side else transcript)
    return transcripts


def _in_channel_order(transcripts: list[Transcript]) -> list[int]:
    ranks = [(number or 0, t.channel) for t, number in zip(transcripts, audio_channels(transcripts))]
    return sorted(range(len(transcripts)), key=ranks.__getitem__)


def _timed_text(folder: Path, written: list[Transcript], timed: list[Transcript]) -> list[Transcript]:
    """A channel of the ctm lends its times to the text of its recording that has the same words."""
    lenders: dict[tuple[str, str], deque[Transcript]] = defaultdict(deque)
    for at in _in_channel_order(timed):
        lenders[timed[at].recording, spelling(timed[at])].append(timed[at])
    transcripts, untimed = list(written), []
    for at in _in_channel_order(written):
        text = written[at]
        if waiting := lenders[text.recording, spelling(text)]:
            lender = waiting.popleft()
            if text.audio_channel == ALL_CHANNELS and lender.audio_channel is None:  # only the ctm names a channel
                text = replace(text, channel=lender.channel, audio_channel=None)
            transcripts[at] = with_times(text, lender)
        elif len(text):
            untimed.append(text.recording)
    if untimed:
        _log.warning(
            f"{folder / 'ctm'} and {folder / 'text'} differ in their words for {len(untimed)} of {len(written)} "
            f"channels (first in {untimed[0]}), so these have no word times; to keep the times, read the ctm itself"
        )
    return transcripts


def read(source: Source) -> list[Transcript]:
    folder = Path(source.path)
    has_text, has_ctm = (folder / "text").exists(), (folder / "ctm").exists()
    if not has_text and not has_ctm:
        raise ProsodyError(f"{folder} has no `text` or `ctm` file, so it is not a Kaldi data dir with words")
    for entry in folder.iterdir():
        files.note_input(entry)
    sides = read_sides(folder)
    transcripts = _from_text(folder, sides) if has_text else _from_ctm(folder, sides)
    if has_text and has_ctm:
        transcripts = _timed_text(folder, transcripts, _from_ctm(folder, sides))
    if not (folder / "wav.scp").exists():
        return transcripts
    listed = WavScp(folder / "wav.scp", source.allow_pipes)
    return [replace(t, audio=listed.audio(*t.key, heard)) for t, heard in zip(transcripts, audio_channels(transcripts))]
