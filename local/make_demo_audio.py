"""Speak egs/demo/corpus/script.txt with the Piper voices, a recording for each paragraph.

The result is bundled, so no recipe runs this. It needs `pip install piper-tts soundfile soxr huggingface_hub`.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

CORPUS = Path(__file__).resolve().parents[1] / "egs/demo/corpus"
VOICES = ("en/en_US/ljspeech/medium/en_US-ljspeech-medium", "en/en_US/john/medium/en_US-john-medium")
RATE = 16000


def load_voice(name: str) -> Any:
    hf_hub_download("rhasspy/piper-voices", f"{name}.onnx.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{name}.onnx"))


def speak(voice: Any, text: str) -> np.ndarray:
    chunks = list(voice.synthesize(text, SynthesisConfig(length_scale=1.05)))
    samples = soxr.resample(np.concatenate([c.audio_float_array for c in chunks]), chunks[0].sample_rate, RATE)
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    return 0.7 * samples[max(loud[0] - 160, 0) : loud[-1] + 320]


def phrases(paragraph: str, random: np.random.Generator) -> list[tuple[str, float]]:
    """Text to speak and the pause after it, so that pauses alone do not give the sentences away."""
    planned = []
    for sentence in re.split(r"(?<=[.?]) ", paragraph):
        words = sentence.split()
        if len(words) > 6 and random.random() < 0.45:
            cut = int(random.integers(2, len(words) - 2))
            planned.append((" ".join(words[:cut]).rstrip(",") + ",", random.uniform(0.15, 0.7)))
            words = words[cut:]
        runs_on = random.random() < 0.25
        planned.append((" ".join(words), 0.0 if runs_on else random.uniform(0.2, 0.9)))
    return planned


def main() -> None:
    random = np.random.default_rng(0)
    voices = [load_voice(name) for name in VOICES]
    for number, paragraph in enumerate((CORPUS / "script.txt").read_text().strip().split("\n\n")):
        parts = [np.zeros(RATE // 4)]
        for text, pause in phrases(paragraph, random):
            parts += [speak(voices[number % len(voices)], text), np.zeros(int(pause * RATE))]
        samples = np.concatenate([*parts, np.zeros(RATE // 4)])
        samples += random.normal(0, 0.0005, len(samples))  # real recordings have no digital silence
        path = CORPUS / f"talk{number + 1:02}.opus"
        soundfile.write(path, samples, RATE, format="OGG", subtype="OPUS", compression_level=0.93)
        print(path.name, f"{len(samples) / RATE:.0f} s")


if __name__ == "__main__":
    main()
