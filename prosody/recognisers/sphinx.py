"""PocketSphinx as a recogniser that writes lattices, and as an aligner of words and phones."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from num2words import num2words
from pocketsphinx import Decoder

from prosody.acoustics.audio import read_samples
from prosody.plumbing.arrays import Array
from prosody.plumbing.files import write_text
from prosody.recognisers.aligned import AlignedPhone, AlignedWord, with_alignment
from prosody.recognisers.chunks import RATE, chunk_name, chunks
from prosody.transcripts.transcript import AudioSource, Transcript
from prosody.transcripts.words import token_of

FRAME = 0.01
_BEST_SHARE = 0.8  # of the posteriors, for the 1-best
_FULL_SCALE, _DITHER = 32767, 3  # in steps of 16-bit samples
_SHORTEST_KNOWN = 3  # letters of a word that is looked for inside another
_LETTER_SOUNDS = dict(
    zip("abcdefghijklmnopqrstuvwxyz", "AE,B,K,D,EH,F,G,HH,IH,JH,K,L,M,N,OW,P,K,R,S,T,AH,V,W,K S,IY,Z".split(","))
)


@cache
def _recogniser() -> Decoder:
    # One pass with tight pruning: 2.5 times as fast as the defaults.
    return Decoder(loglevel="FATAL", fwdflat=False, maxhmmpf=3000, topn=2, pl_window=8, maxwpf=10)


@cache
def _aligner() -> Decoder:
    return Decoder(loglevel="FATAL", lm=None, bestpath=False, beam=1e-100, pbeam=1e-100, wbeam=1e-80)


def _run(decoder: Decoder, samples: Array) -> None:
    # Digital silence would wreck the cepstral mean, so add a faint noise.
    dither = np.random.default_rng(0).normal(0, _DITHER, len(samples))
    decoder.reinit_feat()  # or the noise estimate carries over, and results depend on the job's history
    decoder.start_utt()
    decoder.process_raw(
        np.clip(samples * _FULL_SCALE + dither, -_FULL_SCALE - 1, _FULL_SCALE).astype("<i2").tobytes(), full_utt=True
    )
    decoder.end_utt()


def pronounce(token: str) -> str:
    """Phones for any token. An unknown one is pieced together from the longest known words inside it."""
    if known := _aligner().lookup_word(token):
        return known
    spelled = re.sub(r"\d{1,12}", lambda number: f" {num2words(int(number[0]))} ", token)
    phones = []
    for rest in re.findall(r"[a-z']+", unicodedata.normalize("NFKD", spelled)):
        while rest:
            sizes = reversed(range(_SHORTEST_KNOWN, len(rest) + 1))
            size = next((n for n in sizes if _aligner().lookup_word(rest[:n])), 1)
            phones.append(_aligner().lookup_word(rest[:size]) if size > 1 else _LETTER_SOUNDS.get(rest[0], ""))
            rest = rest[size:]
    return " ".join(" ".join(phones).split()) or "AH"


def align(samples: Array, words: Sequence[str], offset: float) -> list[AlignedWord] | None:
    """Force-align words to a piece of audio that starts at `offset`. None if no path fits."""
    decoder = _aligner()
    tokens = [re.sub(r"[()]", "_", token_of(word)) or "uh" for word in words]
    for token in dict.fromkeys(tokens):
        if decoder.lookup_word(token) is None:
            decoder.add_word(token, pronounce(token), False)
    try:
        decoder.set_align_text(" ".join(tokens))
        _run(decoder, samples)
        decoder.set_alignment()
        _run(decoder, samples)
    except RuntimeError:
        return None
    aligned: list[AlignedWord] = []
    for entry in decoder.get_alignment():
        if token_of(entry.name) and len(aligned) < len(words):
            phones = [
                AlignedPhone(p.name, offset + p.start * FRAME, offset + (p.start + p.duration) * FRAME) for p in entry
            ]
            aligned.append(AlignedWord(words[len(aligned)], phones[0].start, phones[-1].end, phones))
    return aligned if len(aligned) == len(words) else None


def _favouring(slf: str, path: list[Any]) -> str:
    """PocketSphinx's link posteriors come from a bigram, and its 1-best from the trigram. Mixing that path into
    the posteriors gives the lattice the better best path."""
    nodes = {
        (round(float(time) / FRAME), token_of(word)): node
        for node, time, word in re.findall(r"^I=(\d+)\tt=(\S+)\tW=(\S+)", slf, re.MULTILINE)
    }
    visited = [nodes.get((entry.start_frame, token_of(entry.word))) for entry in path]
    links = set(zip(visited, visited[1:]))

    def mixed(link: re.Match[str]) -> str:
        posterior = (1 - _BEST_SHARE) * float(link["posterior"])
        if (link["source"], link["target"]) in links:
            posterior += _BEST_SHARE
        return f"{link['fields']}{posterior:g}"

    return re.sub(r"(?P<fields>S=(?P<source>\d+)\tE=(?P<target>\d+)\ta=\S+\tp=)(?P<posterior>\S+)", mixed, slf)


def recognise(recording: str, channel: str, audio: AudioSource, folder: Path) -> Transcript:
    """Writes each chunk's lattice to lattices/ as SLF, and its place to `segments`."""
    samples, decoder = read_samples(audio, RATE), _recogniser()
    words: list[AlignedWord] = []
    (folder / "lattices").mkdir(exist_ok=True)
    with open(folder / "segments", "a") as segments:
        for first, stop in chunks(samples):
            _run(decoder, samples[first:stop])
            if decoder.hyp() is None:
                continue
            offset, name = first / RATE, chunk_name(recording, channel, first)
            best = [
                AlignedWord(token_of(s.word), offset + s.start_frame * FRAME, offset + (s.end_frame + 1) * FRAME, [])
                for s in decoder.seg()
                if token_of(s.word)
            ]
            decoder.get_prob()  # computes the links' posteriors
            plain = folder / "lattices" / f"{name}.slf"
            decoder.get_lattice().write_htk(str(plain))
            write_text(plain.with_suffix(".slf.gz"), _favouring(plain.read_text(), list(decoder.seg())))
            plain.unlink()
            print(name, recording, offset, stop / RATE, channel, file=segments)
            if best:
                words += align(samples[first:stop], [word.word for word in best], offset) or best
    return with_alignment(Transcript.from_words([], None, None, recording, channel, audio=audio), words)
