"""Lhotse's recordings: which files or commands hold which channels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from prosody.acoustics.audio import AudioInfo
from prosody.acoustics.pipes import decoding_command, hearing, source_of_command
from prosody.acoustics.wav_scp import named_file
from prosody.formats.utterances import AudioFacts
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.channels import audio_channels
from prosody.transcripts.transcript import AudioSource, Transcript

LhotseDict = dict[str, Any]
ChannelIds = int | list[int]

_TIME_TRANSFORMS = ("Speed", "Tempo")


def _lhotse_reads(path: str, info: AudioInfo) -> bool:
    """Lhotse always has libsndfile, and may have no other decoder."""
    import soundfile

    try:
        return bool(soundfile.info(path).frames == info.frames)
    except soundfile.SoundFileError:
        return False


def _source_record(audio: AudioSource, info: AudioInfo, channels: list[int]) -> LhotseDict:
    if audio.is_command:
        return {"type": "command", "channels": channels, "source": audio.path}
    if _lhotse_reads(audio.path, info):
        return {"type": "file", "channels": channels, "source": audio.path}
    return {"type": "command", "channels": channels, "source": decoding_command(audio)}


def recording_record(channels: Sequence[Transcript]) -> tuple[LhotseDict | None, list[ChannelIds]]:
    """The recording that these channels hear, if they all have audio, and Lhotse's channel for each."""
    facts, numbers = AudioFacts(), [number or 0 for number in audio_channels(channels)]
    heard = [(t.audio, facts.of(t.audio)) for t in channels if t.audio]
    if len(heard) < len(channels):
        return None, list(numbers)
    name, rates = channels[0].recording, {info.rate for _, info in heard}
    if len(rates) > 1:
        raise ProsodyError(f"the channels of {name} differ in their sampling rates, which Lhotse does not allow")
    sources: dict[str, LhotseDict] = {}
    count = 0
    for _, (audio, info) in sorted(zip(numbers, heard), key=lambda pair: pair[0]):
        if audio.path not in sources:
            sources[audio.path] = _source_record(audio, info, list(range(count, count + info.channels)))
            count += info.channels
    chosen: list[ChannelIds] = []
    for audio, _ in heard:
        ids = sources[audio.path]["channels"]
        own = [ids[number] for number in audio.channels_of(len(ids))]
        chosen.append(own[0] if len(own) == 1 else own)
    rate, frames = rates.pop(), min(info.frames for _, info in heard)
    record = {
        "id": name,
        "sources": list(sources.values()),
        "sampling_rate": rate,
        "num_samples": frames,
        "duration": frames / rate,
        "channel_ids": list(range(count)),
    }
    return record, chosen


class UnusableAudioError(ProsodyError):
    """Why a recording cannot be listened to, although its words can be read."""


def _places(wanted: list[int], in_file: list[int]) -> int | tuple[int, ...] | None:
    """As an `AudioSource` names its channels."""
    places = tuple(place for place, channel in enumerate(in_file) if channel in wanted)
    if len(wanted) > 1 and len(places) == len(in_file):
        return None
    return places[0] if len(places) == 1 else places


def audio_of(recording: LhotseDict, channels: list[int], folder: Path, allow_pipes: bool) -> AudioSource:
    """The audio of these channels. Of several, it is the mean of those in the first one's file."""
    found = None
    for source in recording["sources"]:  # all are looked at, so that no output replaces one
        if source["type"] in ("file", "command"):
            location = source["source"]
            audio = (
                named_file(location, folder) if source["type"] == "file" else source_of_command(location, allow_pipes)
            )
            if channels[0] in source["channels"]:
                found = hearing(audio, _places(channels, source["channels"]))
    if any(transform["name"] in _TIME_TRANSFORMS for transform in recording.get("transforms") or []):
        raise UnusableAudioError("its speed or tempo is changed, so the file does not fit the words' times")
    if found is None:
        raise UnusableAudioError(f"its channel {channels[0]} comes from no local file or command")
    return found


def recordings_names(supervisions: Path) -> list[Path]:
    """Where the recordings of a supervisions manifest may be: first a name made from its whole name, which is ours;
    then, if it has `supervisions` in it, Lhotse's usual name, packed as it is or not."""
    name = supervisions.name.removesuffix(".gz")
    packing, other_packing = (".gz", "") if name != supervisions.name else ("", ".gz")
    names = [f"{Path(name).stem}.recordings.jsonl{packing}"]
    if "supervisions" in name:
        usual = "recordings".join(name.rsplit("supervisions", 1))
        names += [usual + packing, usual + other_packing]
    return [supervisions.parent / name for name in names]
