"""Words with times from wav2vec2's CTC output."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer, Wav2Vec2ForCTC

from prosody.acoustics.audio import read_samples
from prosody.plumbing.arrays import Array
from prosody.plumbing.torch_device import fast_dtype, pick_device
from prosody.recognisers.chunks import RATE, chunk_name, chunks
from prosody.transcripts.transcript import AudioSource, Transcript

MODEL = "facebook/wav2vec2-base-960h"
FRAME = 0.02
BLANK, SPACE = "<pad>", "|"


@cache
def _load() -> tuple[Any, list[str]]:
    device = pick_device()
    network = Wav2Vec2ForCTC.from_pretrained(MODEL).eval().to(device, fast_dtype(device))
    return network, AutoTokenizer.from_pretrained(MODEL).convert_ids_to_tokens(range(network.config.vocab_size))


def log_posteriors(samples: Array) -> Array:
    network, _ = _load()
    normalised = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
    with torch.inference_mode():
        logits = network(torch.from_numpy(normalised)[None].to(network.device, network.dtype)).logits
    return logits[0].float().log_softmax(-1).cpu().numpy()


def greedy_words(best: list[str]) -> list[tuple[str, int, int]]:
    """Each word with its first frame and one past its last, from the best symbol of each frame."""
    words, letters = [], ""
    first = stop = 0
    for frame, (previous, symbol) in enumerate(zip([BLANK, *best], [*best, SPACE])):
        if symbol == SPACE and letters:
            words.append((letters, first, stop))
            letters = ""
        elif symbol != SPACE and not symbol.startswith("<"):
            first = first if letters else frame
            stop = frame + 1
            letters += symbol if symbol != previous else ""
    return words


def recognise(recording: str, channel: str, audio: AudioSource, folder: Path) -> Transcript:
    """Also keeps each chunk's posteriors, from which k2 builds lattices."""
    samples = read_samples(audio, RATE)
    _, symbols = _load()
    words, start, end = [], [], []
    (folder / "posteriors").mkdir(exist_ok=True)
    (folder / "tokens.txt").write_text("".join(f"{symbol} {n}\n" for n, symbol in enumerate(symbols)))
    with open(folder / "segments", "a") as segments:
        for first, stop in chunks(samples):
            name, scores = chunk_name(recording, channel, first), log_posteriors(samples[first:stop])
            np.save(folder / "posteriors" / f"{name}.npy", scores.astype(np.float16))
            print(name, recording, first / RATE, stop / RATE, channel, file=segments)
            for word, first_frame, stop_frame in greedy_words([symbols[n] for n in scores.argmax(axis=1)]):
                words.append(word)
                start.append(first / RATE + first_frame * FRAME)
                end.append(first / RATE + stop_frame * FRAME)
    return Transcript.from_words(words, start, end, recording, channel, audio=audio)
