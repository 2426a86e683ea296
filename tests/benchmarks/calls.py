"""Calls to time inside one process: `calls.py NAME SIZE` prints the CPU seconds of the call alone.

Each function loads what its call needs, and returns the call. It runs in the folder of inputs.
"""

import sys
import time
from pathlib import Path

import numpy as np
import soundfile

import prosody

GERMAN_LM = Path(__file__).parents[2] / "egs/german/exp/hmm_words"


def samples(size):
    return soundfile.read(f"speech_{size}.wav", dtype="float32")[0]


def pitch(size):
    audio = samples(size)
    return lambda: prosody.pitch(audio, 16000)


def rapt(size):
    import pysptk

    pieces = np.array_split(
        audio := samples(size) * 32767, len(audio) // 960_000 + 1
    )  # it is fastest on a minute or less
    return lambda: [pysptk.rapt(piece, 16000, 160, 60, 500) for piece in pieces]


def praat(size):
    import parselmouth

    sound = parselmouth.Sound(samples(size).astype(float), 16000)
    return lambda: sound.to_pitch_ac(0.01, 60, pitch_ceiling=500)


def features(size):
    from prosody.features.observation import feature_names, observe
    from prosody.features.table import in_context

    words, norms, names = (
        prosody.read(f"speech_{size}.jsonl"),
        prosody.load_model("en-fast").norms,
        in_context(feature_names()),
    )
    return lambda: observe(words, norms)[0].features.matrix(names)


def segment(size, name="en"):
    model, words = prosody.load_model(name), prosody.read(f"words_{size}.ctm")
    return lambda: model.segment(words)


def segment_fast(size):
    return segment(size, "en-fast")


def segment_audio(size):
    model, words = prosody.load_model(), prosody.read(f"speech_{size}.ctm")
    return lambda: model.segment(words, audio=f"speech_{size}.wav")


def encoder(size):
    """The six-layer encoder with 8-bit weights in ONNX Runtime, on words alone, in windows that do not even overlap."""
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    from prosody.plumbing.onnx_session import open_network

    name, calls = "Xenova/all-MiniLM-L6-v2", prosody.read(f"words_{size}.ctm")
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    network = open_network(Path(hf_hub_download(name, "onnx/model_quantized.onnx")))

    def call():
        for each in calls:
            ids = np.array(tokenizer.encode(" ".join(each.words)).ids)
            windows = np.pad(ids, (0, -len(ids) % 64)).reshape(-1, 64)
            for batch in np.split(windows, range(16, len(windows), 16)):
                masks = {"attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
                network.run(None, {"input_ids": batch, **masks})

    return call


def stream(size):
    model, (words,) = prosody.load_model(), prosody.read(f"stream_{size}.ctm")

    def call():
        live = model.stream()
        return [live.push(*row) for row in zip(words.words, words.start, words.end)] + live.flush()

    return call


def score(size):
    reference, hypothesis = prosody.read(f"reference_{size}.rttm"), prosody.read(f"hypothesis_{size}.rttm")
    return lambda: prosody.score(reference, hypothesis)


def lattices(size):
    from prosody.lattice.archive import Archive
    from prosody.lattice.jobs import segment_lattices
    from prosody.lattice.symbols import Symbols

    archive, model = Archive(Symbols.read("lattices.words")), prosody.load_model(GERMAN_LM)
    found = list(archive.read(f"lattices_{size}.ark"))
    return lambda: sum(1 for _ in segment_lattices(found, archive.symbols, model))


def split(size):
    model, words = prosody.load_compounds(), Path(f"nouns_{size}.txt").read_text().split()
    return lambda: model.split(words)


def charsplit(size):
    from compound_split import char_split

    words = Path(f"nouns_{size}.txt").read_text().split()
    return lambda: [char_split.split_compound(word) for word in words]


def join(size):
    model, (words,) = prosody.load_compounds(), prosody.read(f"parts_{size}.txt")
    return lambda: model.join(words)


def estimate(size):
    from prosody.lm.arpa import write_arpa
    from prosody.plumbing.files import read_lines
    from prosody.training.estimate import estimate

    return lambda: write_arpa(estimate(map(str.split, read_lines(f"text_{size}.txt"))), "ours.arpa")


def detector(size, *events):
    from prosody.acoustics.blocks import analyse_samples
    from prosody.acoustics.spectrum import describe_block

    audio, model = samples(size), prosody.load_events()
    (words,) = prosody.load_model().segment(prosody.read(f"speech_{size}.ctm"))
    return lambda: model.mark(words, {None: analyse_samples(audio, 16000, describe_block)}, events)


def accents(size):
    return detector(size, "accent")


def phrases(size):
    return detector(size, "phrase")


def focus(size):
    return detector(size, "focus")


def annotate(size):
    return detector(size, "accent", "phrase", "focus")


def intonation(size):
    audio, model = samples(size), prosody.load_events()
    return lambda: model.question_probability(prosody.pitch(audio, 16000))


if __name__ == "__main__":
    setup = globals()[sys.argv[1]]
    setup("short")()  # compiled code and lazy tables are loaded by a first call
    call, times = setup(sys.argv[2]), []
    while len(times) < 5 and sum(times) < 2:
        began = time.process_time()
        call()
        times.append(time.process_time() - began)
    print(min(times))
