#!/usr/bin/env python3
"""Have language models write the kinds of text that the corpora lack. It takes minutes on a GPU, and days without.

`talks` has GPT-2 go on from the openings of talks, interviews and news, on any subject. `translate` has T5 put
English conversation into German or French, a sentence at a time, so that the sentence ends are the transcribers'.

example:
  local/generate_text.py talks --words 12000000 $CORPORA/generated/en/talks.txt
  local/generate_text.py translate --words 2000000 --source podcasts $CORPORA/generated/de/podcasts.txt
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from prosody.plumbing.torch_device import fast_dtype, pick_device

MODELS = {"talks": "openai-community/gpt2", "translate": "google-t5/t5-small"}
LANGUAGES = {"de": "German", "fr": "French"}
OPENINGS = (
    "Transcript of the talk.\nThank you. Today I want to talk to you about {}. So",
    "Transcript of the lecture.\nOkay, so last time we looked at {}. Now,",
    "TED talk transcript.\nI have spent ten years studying {}. And",
    "Let me tell you a story about {}. When I",
    "What do we really know about {}? Well, if you",
    "Podcast transcript.\nYeah, I mean, the thing about {} is, you know,",
    "Interview transcript.\nQ: Can you tell me about the {}?\nA: Well,",
    "Interview transcript.\nQ: How have you been since the {}?\nA: Oh,",
    "Radio transcript.\nHOST: Welcome back. We're talking about {} today. So",
    "Full text of the speech.\nLadies and gentlemen, {} matters to all of us. We",
    "News report on {}.\nThe",
    "Here is how {} works. First,",
)
_SUBJECTS = slice(2000, 40000)  # of GPT-2's pieces, which are roughly in order of frequency
_NEW_PIECES, _LONGEST_SENTENCE = 200, 48
_SENTENCE_END = re.compile(r"(?<=[.?!]) +")
_SPEAKER, _ASIDE = re.compile(r"^[\w .'-]{1,30}:\s*"), re.compile(r"\s*[(\[][^)\]]*[)\]]")
_PROSE = re.compile(r"[\"A-Z][A-Za-z0-9 ,.?!'\"’“”;:$%&—–-]*[.?!][\"”]?")
_LEAST_NEW = 0.9  # the share of a passage's runs of three words that it has only once


def spoken_part(text: str) -> str:
    """Whole sentences, without speakers' names, remarks in brackets or lines that are no prose. A loop is dropped."""
    lines = [_SPEAKER.sub("", _ASIDE.sub("", line)).strip() for line in text.splitlines()]
    lines[-1] = " ".join(_SENTENCE_END.split(lines[-1])[:-1])
    words = " ".join(filter(_PROSE.fullmatch, lines)).split()
    return " ".join(words) if len(set(zip(words, words[1:], words[2:]))) >= _LEAST_NEW * len(words) else ""


def talks(model: str, batch: int) -> Iterator[str]:
    device, tokenizer = pick_device(), AutoTokenizer.from_pretrained(model, padding_side="left")
    network, tokenizer.pad_token = AutoModelForCausalLM.from_pretrained(model), tokenizer.eos_token
    network.to(device, fast_dtype(device))
    pieces = sorted(tokenizer.get_vocab(), key=tokenizer.get_vocab().get)[_SUBJECTS]
    subjects = [piece[1:] for piece in pieces if re.fullmatch("Ġ[a-z]{5,}", piece) and not piece.endswith(("ed", "ly"))]
    while True:
        openings = [random.choice(OPENINGS).format(random.choice(subjects)) for _ in range(batch)]
        given = tokenizer(openings, padding=True, return_tensors="pt").to(device)
        written = network.generate(
            **given, do_sample=True, top_k=50, max_new_tokens=_NEW_PIECES, pad_token_id=tokenizer.eos_token_id
        )
        # From the opening's last word, so that only the sentence that it began comes again and again.
        for text in tokenizer.batch_decode(written[:, given.input_ids.shape[1] :].tolist(), skip_special_tokens=True):
            yield spoken_part(_SENTENCE_END.split(text, 1)[-1] + " ")


def translations(model: str, batch: int, source: Path, language: str) -> Iterator[str]:
    device, tokenizer = pick_device(), AutoTokenizer.from_pretrained(model)
    network = AutoModelForSeq2SeqLM.from_pretrained(model).to(device, fast_dtype(device))
    episodes = sorted(source.glob("*/*.txt"))
    random.shuffle(episodes)
    sentences: list[str] = []
    for path in episodes:
        if path.parent.name not in ("spotlight", "brainscience"):  # the podcasts' development and test data
            found = (one for line in path.read_text("utf-8").splitlines() for one in _SENTENCE_END.split(line))
            sentences += [one for one in found if _PROSE.fullmatch(one) and len(one.split()) <= _LONGEST_SENTENCE]
        if len(sentences) < 10 * batch and path != episodes[-1]:
            continue
        by_length, translated = sorted(set(sentences), key=lambda one: (len(one), one)), dict[str, str]()
        for first in range(0, len(by_length), batch):
            own = by_length[first : first + batch]
            asked = [f"translate English to {LANGUAGES[language]}: {one}" for one in own]
            given = tokenizer(asked, padding=True, return_tensors="pt").to(device)
            written = network.generate(**given, max_new_tokens=3 * given.input_ids.shape[1] // 2, num_beams=1)
            translated |= dict(zip(own, tokenizer.batch_decode(written.tolist(), skip_special_tokens=True)))
        kept = [translated[one] for one in sentences if translated[one].endswith(one[-1]) and translated[one] != one]
        yield from (" ".join(kept[first : first + 10]) for first in range(0, len(kept), 10))
        sentences = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=MODELS)
    parser.add_argument("output", type=Path, help="a text file, in a folder that is named as its language")
    parser.add_argument("--words", type=int, required=True)
    parser.add_argument("--source", type=Path, help="the podcasts, as local/prepare_podcasts.py reads them")
    parser.add_argument("--model", help="another model's name or folder")
    parser.add_argument("--batch", type=int, default=2048)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    model, language, left = options.model or MODELS[options.job], options.output.parent.name, options.words
    if options.job == "translate" and not (options.source and language in LANGUAGES):
        parser.error(f"translate needs --source, and an output in a folder named {' or '.join(LANGUAGES)}")
    is_talks = options.job == "talks"
    passages = talks(model, options.batch) if is_talks else translations(model, options.batch, options.source, language)
    options.output.parent.mkdir(parents=True, exist_ok=True)
    with open(options.output, "x", encoding="utf-8", buffering=1) as output:
        for passage in filter(None, passages):
            print(passage, file=output)
            if (left := left - len(passage.split())) <= 0:
                break


if __name__ == "__main__":
    main()
