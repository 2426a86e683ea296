"""The spellings that no rule of case would give, such as iPhone, NASA and CEOs."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from prosody.segmenters.neural.casing import Spellings
from prosody.training.data import Example
from prosody.transcripts.labels import Case, case_of
from prosody.transcripts.words import split_marks, token_of

_FEWEST, _FEWEST_FOR_ALWAYS = 2, 3  # times seen
_ALWAYS = 0.8  # the share of a word's uses


def learn_spellings(examples: Sequence[Example]) -> Spellings:
    shown, forms = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for example in examples:
        shown.update(example.reference.text or [])
    for word, count in shown.items():
        forms[token_of(word)][split_marks(word)[0].replace("’", "'")] += count
    spellings = Spellings({}, {})
    for token, counts in sorted(forms.items()):
        form, count = max(counts.items(), key=lambda entry: (case_of(entry[0]) != Case.LOWER, entry[1], entry[0]))
        if case_of(form) == Case.SPECIAL and form.casefold() == token and count >= _FEWEST:
            is_always = count >= max(_FEWEST_FOR_ALWAYS, _ALWAYS * counts.total())
            (spellings.always if is_always else spellings.as_names)[token] = form
    return spellings
