"""Punctuated, cased words with times from whisper-small, as faster-whisper writes them."""

from functools import cache
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel
from filelock import FileLock
from huggingface_hub import cached_assets_path

from prosody.acoustics.audio import read_samples
from prosody.plumbing.files import write_folder
from prosody.plumbing.threads import thread_count
from prosody.recognisers.chunks import RATE
from prosody.transcripts.transcript import AudioSource, Transcript

MODEL = "openai/whisper-small"


@cache
def _load() -> Any:
    converted = cached_assets_path("prosody", "faster-whisper") / Path(MODEL).name
    with FileLock(converted.with_suffix(".lock")):
        if not converted.exists():
            with write_folder(converted) as folder:
                converter = TransformersConverter(MODEL, copy_files=["tokenizer.json"])
                converter.convert(str(folder), quantization="int8", force=True)
    return WhisperModel(str(converted), cpu_threads=thread_count())


def recognise(recording: str, channel: str, audio: AudioSource, folder: Path) -> Transcript:
    segments, _ = _load().transcribe(read_samples(audio, RATE), beam_size=1, word_timestamps=True)
    words: list[str] = []
    start, end = list[float](), list[float]()
    for piece in (piece for segment in segments for piece in segment.words):
        if words and not piece.word.startswith(" "):  # as the second half of 0.75
            words[-1], end[-1] = words[-1] + piece.word, piece.end
        else:
            words.append(piece.word.strip())
            start.append(piece.start)
            end.append(piece.end)
    return Transcript.from_words(words, start, end, recording, channel, audio=audio)
