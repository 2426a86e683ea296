"""What a user can set for each kind of part. What training finds is in the part's own `Learned` record."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta, field

from prosody.plumbing.records import Amount, Count, Positive, Record, Share, changed

Order = Annotated[int, Meta(ge=1, le=6)]
TemplateOrder = Annotated[int, Meta(ge=1, le=4)]
Leaves = Annotated[int, Meta(ge=2)]
Names = tuple[str, ...]
READY = "ready"  # as an encoder: the packaged model for the language


class Settings(Record, frozen=True):
    """The fields named in `links` hold the name of another part, or several."""

    links: ClassVar[Names] = ()

    def linked(self) -> list[str]:
        values = [getattr(self, link) for link in self.links]
        return [name for value in values for name in ([value] if isinstance(value, str) else value or [])]

    def sources(self) -> list[str]:
        """The names of all that must exist before training: the linked parts, and whatever it starts from."""
        return self.linked()

    def relinked(self, new_names: Mapping[str, str | None]) -> Self:
        """With other names for the linked parts. In a list, a name that becomes None is dropped."""

        def renamed(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(filter(None, map(renamed, value)))
            return new_names.get(value, value)

        return changed(self, **{link: renamed(getattr(self, link)) for link in self.links})


class ClassesSettings(Settings, frozen=True):
    count: Positive = 100


class TagsSettings(Settings, frozen=True):
    files: Names = ()  # CoNLL-U; without any, HanTa tags `taught_words` of the training text
    column: Literal["upos", "xpos"] = "upos"
    length: Positive | None = None
    taught_words: Positive = 60_000


class MixSettings(Settings, frozen=True):
    links = ("tags",)
    tags: str = "pos"
    keep: Count = 500


class PiecesSettings(Settings, frozen=True):
    count: Positive = 1000


class NgramSettings(Settings, frozen=True):
    links = ("stream",)
    order: Order = 3
    smoothing: Literal["kneser-ney", "witten-bell"] = "kneser-ney"
    stream: str | None = None  # a token stream in place of the words
    rare: Count = 1  # tokens seen this often or less train <unk>
    min_count: Positive = 1
    files: Names = ()  # punctuated text to train on in place of the corpus, or one ARPA or KenLM file
    boundary: str = "<SU>"  # the boundary's token in such a file


class AdaptedSettings(Settings, frozen=True):
    links = ("base",)
    base: str = "hmm_words"
    weights: Literal["individual", "global"] = "global"  # each speaker's own share, or the mean of those
    min_words: Count = 2000


class AdaptedTreesSettings(AdaptedSettings, frozen=True):
    base: str = "trees"
    bags: Positive = 5


class PauseSettings(Settings, frozen=True):
    criterion: Literal["nist", "f"] = "nist"


class TreesSettings(Settings, frozen=True):
    features: Names | None = None  # names, patterns or groups; by default all
    select: bool = False  # narrow them down by groups and then leave-one-out
    bags: Positive = 25
    leaves: Leaves = 128


class HmmSettings(Settings, frozen=True):
    links = ("text", "prosody")
    text: str = "hmm_words"
    prosody: str = "trees"


class DiscriminativeSettings(Settings, frozen=True):
    links = ("streams", "posteriors")
    words: bool = True
    streams: Names = ()
    posteriors: Names = ()
    order: TemplateOrder = 3


class MaxEntSettings(DiscriminativeSettings, frozen=True):
    min_count: Positive = 2
    variances: tuple[float, ...] = (0.05, 0.15, 0.5, 1.5)  # of the Gaussian prior, tried in turn on development data


class BoostingSettings(DiscriminativeSettings, frozen=True):
    features: Names | None = None  # as for trees; none for text alone
    ngrams: Count = 12000
    rounds: Positive = 2000
    leaves: Leaves = 2
    learning_rate: Amount = 0.5
    augment: bool = False  # train across timing styles and shared channels


class NetworkSettings(Settings, frozen=True):
    """Sizes that are None are the encoder's own."""

    encoder: str | None = READY  # a model of ours, or a BERT, RoBERTa or XLM-R model; None starts from scratch
    layers: Positive | None = None  # the lowest ones stay
    heads: Positive | None = None  # those that matter most stay, in each layer
    inner: Positive | None = None  # likewise, of the feed-forward units
    width: Positive | None = None  # with another than the encoder's, only its pieces are taken over
    slots: Annotated[int, Meta(ge=0, le=8)] = 0  # above 0, a word takes one place, with up to so many pieces
    vocabulary: Positive = 26_000  # pieces, at most
    window: Annotated[int, Meta(ge=8, le=510)] = 128
    margin: Count = 12
    epochs: Count = 4
    repeats: Positive = 1  # passes over each round of words, once a teacher has judged it
    learning_rate: Amount = 2e-4
    batch_pieces: Positive = 2048
    dropout: Share = 0.1  # none with a teacher
    streaming: Share = 0.0  # of the batches, in which words arrive a few at a time
    weights: dict[str, Amount] = field(default_factory=dict)  # by data set: how many times an epoch passes over it

    def __post_init__(self) -> None:
        if 2 * self.margin >= self.window:
            raise ValueError("margin must be under half the window")


class NeuralSettings(NetworkSettings, frozen=True):
    teacher: NetworkSettings | None = None  # a larger network, which is trained first and then dropped
    keep_layers: Positive | None = None  # fewer than `layers`: the whole encoder teaches its lower layers, which stay
    passes: Positive = 1  # more are slower: each lays its windows elsewhere, and their outputs are averaged
    labels: Names | None = None  # beside boundaries, types, commas and case; by default those that the data has
    other_style: Names = ()  # data sets whose boundaries follow another convention
    augment: bool = False  # train across timing styles, recognition errors and shared channels
    timing_from: Names = ()  # data sets that lend their pauses and durations to those without times
    retimed: Names = ()  # data sets whose own times must not teach
    fluent: Names = ()  # edited text, to which filled pauses and repairs are added
    word_noise: Share = 0.03

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.layers and (self.keep_layers or 0) > self.layers:
            raise ValueError("keep_layers must be at most layers")
        if (self.timing_from or self.retimed or self.fluent) and not self.augment:
            raise ValueError("timing_from, retimed and fluent need augment")

    def sources(self) -> list[str]:
        return list(filter(None, [self.encoder, self.teacher.encoder if self.teacher else None]))


class CombinationSettings(Settings, frozen=True):
    links = ("members",)
    members: Names = ()


class CorrectedSettings(Settings, frozen=True):
    links = ("base",)
    base: str = "interpolated"
    threshold: Share = 0.5  # at which the correction must do no harm


# Each feature with the size beyond which more says little.
_AUDIO_SCALES = {
    "pause.silence": 0.4,
    "turn.voice_change": 1.0,
    "f0.level.last": 0.3,
    "f0.rise": 0.2,
    "f0.fall": 0.3,
    "f0.reset": 0.3,
    "f0.jump": 0.3,
    "f.f0.level": 0.3,
    "RMS.level": 1.0,
    "RMS.reset": 1.0,
    "RMS.jump": 1.0,
    "f0.tail.from_accent": 4.0,
    "f0.tail.from_low": 4.0,
    "f0.tail.from_middle": 4.0,
}


class ListeningSettings(Settings, frozen=True):
    """The corpora with audio have few questions that only their tune marks, so the fitted weights alone would
    leave "you drink tea" a statement however it rises. `short_rise` is the log-odds that a clear rise adds there."""

    links = ("base", "lattice_lm")
    base: str = "neural"
    lattice_lm: str | None = None  # an n-gram model that only the lattice commands use, for words off the best path
    teacher: str | None = None  # a Whisper model, as for `--listen`, whose beliefs are learned beside the labels
    variance: Amount = 0.3
    scales: dict[str, float] = field(default_factory=_AUDIO_SCALES.copy)
    short_rise: float = 2.8
