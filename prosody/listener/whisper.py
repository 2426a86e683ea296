"""Whisper's decoder, forced to say our punctuated words, and asked what it would have put after each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from transformers import AutoTokenizer, WhisperFeatureExtractor, WhisperForConditionalGeneration
from transformers.utils import logging as transformers_logging

from prosody.acoustics.fit import find_fit
from prosody.acoustics.pitch import track_audio
from prosody.listener.evidence import Heard
from prosody.listener.windows import RATE, samples_of, windows
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.progress import counted
from prosody.plumbing.threads import thread_count
from prosody.plumbing.torch_device import fast_dtype, pick_device
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import QUESTION_MARKS, STOPS, split_marks

_STOP, _QUESTION, _COMMA, _NO_MARK = _KINDS = range(4)
_COMMAS = ",，、،"
_LONGEST_WORD, _LONGEST_MARKS = 24, 4  # pieces
_WHISPERS_CODES = {"nb": "no", "jv": "jw"}


class _Spelled(NamedTuple):
    word: list[int]
    marks: list[int]


def _kind_of(piece: str) -> int:
    mark = piece.strip()[:1]
    if not mark or piece.startswith(("..", " .")):
        return _NO_MARK
    if mark in QUESTION_MARKS:
        return _QUESTION
    return _STOP if mark in "." + STOPS else _COMMA if mark in _COMMAS else _NO_MARK


class WhisperListener:
    def __init__(self, name: str) -> None:
        self._name, device = name, pick_device()
        transformers_logging.disable_progress_bar()
        try:
            self._extractor = WhisperFeatureExtractor.from_pretrained(name)
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            network = WhisperForConditionalGeneration.from_pretrained(name)
        except (OSError, ValueError, SafetensorError) as error:
            reason = str(error).partition("\n")[0]
            raise ProsodyError(f"cannot load {name} as a Whisper model for transformers: {reason}") from None
        self._network = network.eval().to(device, fast_dtype(device))
        self._text_pieces = self._tokenizer.convert_tokens_to_ids("<|endoftext|>")  # only special ones follow it
        pieces = self._tokenizer.backend_tokenizer.decode_batch([[piece] for piece in range(self._text_pieces)])
        self._kinds = torch.nn.functional.one_hot(torch.tensor(list(map(_kind_of, pieces))), len(_KINDS)).float()

    def _opening(self, language: str) -> list[int]:
        known = getattr(self._network.generation_config, "lang_to_id", None)
        tag = f"<|{_WHISPERS_CODES.get(language, language)}|>"
        if tag not in (known or ["<|en|>"]):
            raise ProsodyError(f"{self._name} does not know the language {language}, so it cannot listen")
        task = [tag, "<|transcribe|>"] if known else []
        return self._tokenizer.convert_tokens_to_ids(["<|startoftranscript|>", *task, "<|notimestamps|>"])

    def _spelled(self, shown: Transcript) -> list[_Spelled]:
        def pieces(texts: list[str]) -> list[list[int]]:
            return self._tokenizer(texts, add_special_tokens=False, split_special_tokens=True)["input_ids"]

        attached = [False] * len(shown) if shown.attached is None else shown.attached
        marks = [split_marks(text)[1] for text in shown.display]
        words = [
            ("" if is_attached else " ") + text.removesuffix(own)
            for text, own, is_attached in zip(shown.display, marks, attached)
        ]
        return [_Spelled(word[:_LONGEST_WORD], own[:_LONGEST_MARKS]) for word, own in zip(pieces(words), pieces(marks))]

    def _hear_window(self, samples: Array, opening: list[int], words: Sequence[_Spelled]) -> Array:
        forced, spans = list(opening), []
        for spelled in words:
            spans.append(slice(len(forced) - 1, len(forced) - 1 + len(spelled.word)))  # of the outputs that predict it
            forced += spelled.word + spelled.marks
        network, ids = self._network, torch.tensor([forced])
        features = self._extractor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            logits = network(
                features.to(network.device, network.dtype), decoder_input_ids=ids.to(network.device), use_cache=False
            ).logits
        scores = logits[0, :, : self._text_pieces].float().log_softmax(-1).cpu()
        own = scores[torch.arange(len(forced) - 1), ids[0, 1:].clamp(max=self._text_pieces - 1)].numpy()
        kinds = (scores[[span.stop for span in spans]].exp() @ self._kinds).numpy().T + np.finfo(np.float32).tiny
        boundary = np.log(kinds[_STOP] + kinds[_QUESTION]) - np.log(kinds[_COMMA] + kinds[_NO_MARK])
        question = np.log(kinds[_QUESTION]) - np.log(kinds[_STOP])
        comma = np.log(kinds[_COMMA]) - np.log(kinds[_NO_MARK])
        return np.array([boundary, question, comma, [own[span].mean() for span in spans]])

    def hear(self, shown: Transcript, language: str) -> Heard:
        """`shown` has real words, punctuated, with times and audio. Only words that the audio fits are judged."""
        assert shown.audio is not None
        fit = find_fit(shown, track_audio(shown.audio))
        torch.set_num_threads(thread_count())
        opening, spelled = self._opening(language), self._spelled(shown)
        sizes = np.array([len(own.word) + len(own.marks) for own in spelled])
        room = self._network.config.max_target_positions - len(opening)
        planned = windows(shown.start + fit.offset, shown.end + fit.offset, shown.boundaries, sizes, room)
        wanted = [window for window in planned if fit.usable[window.judged : window.stop].any()]
        heard = np.full((len(Heard._fields), len(shown)), np.nan)
        for samples, (_, first, judged, stop) in zip(
            samples_of(shown.audio, wanted), counted(wanted, "windows", len(wanted))
        ):
            heard[:, judged:stop] = self._hear_window(samples, opening, spelled[first:stop])[:, judged - first :]
        return Heard(*np.where(fit.usable, heard, np.nan))
