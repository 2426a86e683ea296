"""All that the page's script is given. Words and audio that several systems share are held once."""

import hashlib
import json
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from prosody.formats.mde import REGIONS, SYMBOLS
from prosody.plumbing.arrays import Array
from prosody.report.channels import channel_entry, decisions_entry, language_entry, shown_rows
from prosody.report.contents import Condition, Contents, System
from prosody.report.figures import system_figures, usage_figures
from prosody.transcripts.labels import COLUMNS
from prosody.transcripts.transcript import UNIT_NAMES, AudioSource, Transcript, Unit
from prosody.transcripts.words import CLOSERS, MARKS, OPENERS, QUESTION_MARKS, STOPS

if TYPE_CHECKING:
    from prosody.report.media import Sound

_HOUR = 3600
_ID_DIGITS = 16
_NOTATION = {
    "marks": MARKS,
    "openers": OPENERS,
    "closers": CLOSERS,
    "questionMarks": QUESTION_MARKS,
    "stops": STOPS,
    "units": UNIT_NAMES[: Unit.UNTYPED],
    "labels": COLUMNS,
    "mde": {
        "regions": [{"name": name, "opener": opener, "closer": closer} for name, (opener, closer) in REGIONS.items()],
        "symbols": list(SYMBOLS),
    },
}


def _id_of(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:_ID_DIGITS]


class PageData:
    def __init__(self, contents: Contents) -> None:
        self.sounds: dict[AudioSource, Sound] = {}
        self._audio_hours = contents.audio_hours
        self._recordings_with_audio: set[str] = set()
        self._channels: list[dict[str, Any]] = []
        self._channel_ids: list[str] = []
        self._places: dict[int, tuple[int, Array]] = {}  # by the id() of a transcript: its number and its shown rows
        conditions = list(map(self._condition, contents.conditions))
        self.json = {
            "id": _id_of([contents.title, self._channel_ids]),
            "title": contents.title,
            "note": contents.note,
            "audioHours": contents.audio_hours,
            "usage": usage_figures(contents.usage),
            "notation": _NOTATION,
            "languages": {code: language_entry(code) for code in sorted({own["language"] for own in self._channels})},
            "conditions": conditions,
            "channels": self._channels,
            "sounds": [sound.entry for sound in self.sounds.values()],
        }

    def _condition(self, condition: Condition) -> dict[str, Any]:
        systems = [self._system(system, condition.name) for system in condition.systems]
        return {"name": condition.name, "firstShown": condition.first_shown, "systems": systems}

    def _system(self, system: System, condition: str) -> dict[str, Any]:
        truths, recordings = system.truths(), defaultdict(list)
        for channel, written, truth in zip(system.channels, (system.text_of or system).channels, truths):
            if place := self._place(written, truth):
                number, rows = place
                recordings[channel.recording].append({"channel": number, **decisions_entry(channel, rows)})
        return {
            "name": system.name,
            "origin": system.origin,
            "threshold": system.threshold,
            "figures": system_figures(system, truths),
            "recordings": [
                {"name": name, "id": self._draft_id(condition, system, decisions), "decisions": decisions}
                for name, decisions in recordings.items()
            ],
        }

    def _draft_id(self, condition: str, system: System, decisions: list[dict[str, Any]]) -> str:
        """The browser keeps edits under this, so they follow the same transcript into a new report, and no other."""
        return _id_of(
            [condition, system.name, [(self._channel_ids[own["channel"]], own["units"]) for own in decisions]]
        )

    def _place(self, channel: Transcript, truth: Transcript | None) -> tuple[int, Array] | None:
        if id(channel) not in self._places:
            if not len(rows := shown_rows(channel)):
                return None
            entry = channel_entry(channel, rows, truth)
            self._places[id(channel)] = len(self._channels), rows
            self._channel_ids.append(_id_of([channel.key, entry["words"], entry["text"]]))
            self._channels.append(entry | self._audio(channel, rows))
        return self._places[id(channel)]

    def _audio(self, channel: Transcript, rows: Array) -> dict[str, Any]:
        """The channel's sound and when its words are heard, or else why it is silent."""
        if not channel.has_times:
            return {"silent": "untimed"}
        if channel.audio is None:
            return {"silent": "noAudio"}
        if channel.audio not in self.sounds:
            is_full = sum(sound.seconds for sound in self.sounds.values()) >= self._audio_hours * _HOUR
            if is_full and channel.recording not in self._recordings_with_audio:
                return {"silent": "leftOut"}
            from prosody.report.media import Sound

            self.sounds[channel.audio] = Sound(channel.audio)
            self._recordings_with_audio.add(channel.recording)
        return {
            "sound": list(self.sounds).index(channel.audio),
            "heard": self.sounds[channel.audio].heard(channel, rows),
        }
