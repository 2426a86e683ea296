"""Shell commands that print a WAV file, as Kaldi and Lhotse take them."""

import os
import re
import shlex

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import note_input
from prosody.transcripts.transcript import ALL_CHANNELS, AudioSource

_OWN_COMMAND = re.compile(r"ffmpeg -nostdin -v error -i (?P<path>.+) -map 0:a:0 (?:-af 'pan=mono\|c0(?P<mix>\S+)' )?")
_NOT_ONE_LINE_OF_TEXT = re.compile("[\n\r\ud800-\udfff]")


def absolute_path(audio: AudioSource) -> str:
    path = os.path.abspath(audio.path)
    if _NOT_ONE_LINE_OF_TEXT.search(path):
        raise ProsodyError(f"the audio path {path!r} is not one line of UTF-8 text; rename the file")
    return path


def _ffmpeg(location: str, channels: list[int] | None) -> str:
    # With `<`, ffmpeg scales the sum so that it is a mean.
    mix = "" if channels is None else f"-af 'pan=mono|c0<{'+'.join(f'c{number}' for number in channels)}' "
    return f"ffmpeg -nostdin -v error -i {shlex.quote(location)} -map 0:a:0 {mix}-c:a pcm_s16le -bitexact -f wav -"


def decoding_command(audio: AudioSource, channels: list[int] | None = None) -> str:
    """A command that prints the audio as 16-bit WAV: the mean of the given channels, or else all side by side."""
    if audio.is_command:
        return f"( {audio.path.strip()} ) | {_ffmpeg('pipe:0', channels)}"
    return _ffmpeg(absolute_path(audio), channels)


def _decoded_file(command: str) -> AudioSource | None:
    """The file and channel, if this is letter for letter a `decoding_command` of ours."""
    if not (found := _OWN_COMMAND.match(command)):
        return None
    channels = [int(number) for number in re.findall("[0-9]{1,4}", found["mix"])] if found["mix"] else None
    words = _words(found["path"])
    if len(words) != 1:
        return None
    (path,) = words
    if not os.path.isabs(path) or command != _ffmpeg(path, channels):
        return None
    if not channels:
        return AudioSource(path)
    return AudioSource(path, channels[0] if len(channels) == 1 else tuple(channels))


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:  # an open quote, of which the shell will complain
        return command.split()


def source_of_command(command: str, allow_pipes: bool) -> AudioSource:
    """Our own decoding of a file is read from that file, so nothing has to be run. Pass the result to `hearing`."""
    for word in _words(command):
        note_input(word)
    return _decoded_file(command.strip()) or AudioSource(command, is_command=True, trusted=allow_pipes)


def hearing(source: AudioSource, channel: int | tuple[int, ...] | None) -> AudioSource:
    """The source with this channel, unless it has chosen one, or the mean of all, itself."""
    if source.channel is None:
        return source._replace(channel=channel)
    return source._replace(channel=None) if source.channel == ALL_CHANNELS else source
