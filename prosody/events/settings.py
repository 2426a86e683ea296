"""What a user sets for a detector, and apart from that, what its training finds."""

from typing import Annotated, Literal

from msgspec import Meta

from prosody.plumbing.records import Amount, Positive, Record, Share


class DetectorSettings(Record, frozen=True):
    """docs/events.md explains them."""

    target: Literal["accent", "phrase", "focus", "accent_type", "phrase_type"] = "accent"
    unit: Literal["word", "pseudo-syllable", "utterance"] = "word"
    network: Literal["cnn", "lstm", "feedforward", "bilstm", "none"] = "cnn"
    cascade: str | None = None  # for utterances: a detector of syllables, whose outputs are the input
    frames: Positive = 150
    set: Literal["A", "B", "C", "D", "E", "F"] = "B"
    duration: bool = False
    prominence: bool = False
    embeddings: bool = False
    function_words: bool = False
    size: Positive = 100
    dropout: Share = 0.5
    epochs: Positive = 15
    learning_rate: Amount = 0.003
    schedule: bool = False
    tune_threshold: bool = False


class Calibration(Record, frozen=True):
    """For running speech. A word's probability is multiplied by that of its accent, and a function word's by the
    weight too. Only the likeliest few words of a channel are marked."""

    function_word_weight: Share


class Learned(Record, frozen=True):
    threshold: float = 0.5
    classes: Annotated[int, Meta(ge=2)] = 2  # no event, and each type of event
    calibration: Calibration | None = None

    @property
    def has_types(self) -> bool:
        return self.classes > 2
