"""Learning how long words and phones usually last."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from prosody.features.norms import Norms, base_phone, duration_by_spelling
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_of

_MIN_COUNT = 3
_LONGEST = 3.0  # seconds; a longer word is an alignment error


def _typical(token: str, durations: list[float]) -> float:
    """The geometric mean, with the guess from the spelling as one more sample."""
    return round(float(np.exp(np.log([*durations, duration_by_spelling(token)]).mean())), 3)


def fit_norms(transcripts: Iterable[Transcript]) -> Norms:
    words, phones = defaultdict(list), defaultdict(list)
    for transcript in transcripts:
        for word, duration in zip(transcript.words, (transcript.end - transcript.start).tolist()):
            if 0 < duration < _LONGEST:
                words[token_of(word)].append(duration)
        if (aligned := transcript.phones) is not None:
            for symbol, duration in zip(aligned.symbols, (aligned.end - aligned.start).tolist()):
                phones[base_phone(symbol)].append(duration)
    return Norms(
        {token: _typical(token, seen) for token, seen in sorted(words.items()) if len(seen) >= _MIN_COUNT},
        {
            phone: [round(float(np.mean(seen)), 4), round(float(np.std(seen)), 4)]
            for phone, seen in sorted(phones.items())
            if len(seen) >= _MIN_COUNT
        },
    )
