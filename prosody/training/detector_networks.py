"""The event detectors' networks. An encoder turns windows of channels by frames into `width` numbers for each unit."""

import numpy as np
import torch
from torch import Tensor, nn

from prosody.events.inputs import POSITION, TOKEN_BUCKETS, Samples
from prosody.events.settings import DetectorSettings

_EMBEDDING = 10  # Stehwien's bottleneck
_EXTRAS_WIDTH, _HIDDEN_WIDTH = 64, 20
_PROMINENCE_DROPOUT = 0.1
_LSTM_STRIDE = 3
_VARIANCE_FLOOR, _DEVIATION_FLOOR = 1e-6, 1e-3


class Convolutions(nn.Sequential):
    """Stehwien's CNN, with max pooling over time."""

    def __init__(self, channels: int, size: int) -> None:
        first = nn.Conv1d(channels, size, kernel_size=6, stride=4)
        second = nn.Conv1d(size, size, kernel_size=4, stride=2)
        super().__init__(first, nn.ReLU(), second, nn.ReLU())
        self.width = size

    def forward(self, windows: Tensor) -> Tensor:
        return super().forward(windows).amax(-1)


class Recurrent(nn.Module):
    """One LSTM over the window, at every third frame. It runs backwards, so that the padding comes first."""

    def __init__(self, channels: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(channels, size, batch_first=True)
        self.width = size

    def forward(self, windows: Tensor) -> Tensor:
        outputs, _ = self.lstm(windows[..., ::_LSTM_STRIDE].flip(-1).transpose(1, 2))
        return outputs[:, -1]


def _statistics(values: Tensor, weight: Tensor) -> Tensor:
    """Each channel's minimum, maximum, mean and deviation over the frames whose weight is 1."""
    count = weight.sum(-1).clamp(min=1)
    mean = (values * weight).sum(-1) / count
    centred = (values - mean[..., None]) * weight
    deviation = (centred.square().sum(-1) / count + _VARIANCE_FLOOR).sqrt()
    return torch.cat([mean + centred.amin(-1), mean + centred.amax(-1), mean, deviation], 1)


class Aggregates(nn.Module):
    """The feed-forward baseline: the descriptors' statistics in each of the three units, and how they differ."""

    _STATISTICS, _UNITS, _DIFFERENCES = 4, 3, 2

    def __init__(self, channels: int, size: int) -> None:
        super().__init__()
        descriptors = channels - 1  # all but the position
        self.layer = nn.Linear((self._UNITS + self._DIFFERENCES) * self._STATISTICS * descriptors, size)
        self.width = size

    def forward(self, windows: Tensor) -> Tensor:
        values, in_unit = windows[:, :POSITION], windows[:, POSITION:]
        begun = in_unit.cumsum(-1).clamp(max=1)
        is_padding = values[:, :1] == 0
        before = _statistics(values, 1 - begun)
        own = _statistics(values, in_unit)
        after = _statistics(values, (begun - in_unit).masked_fill(is_padding, 0))
        return self.layer(torch.cat([before, own, after, (own - before).abs(), (after - own).abs()], 1)).relu()


class Bidirectional(nn.Module):
    """López-Zorrilla's two LSTMs: from each edge to the centre, or with `whole`, each through the whole sequence."""

    def __init__(self, channels: int, size: int, whole: bool = False) -> None:
        super().__init__()
        self.left = nn.LSTM(channels, size, batch_first=True)
        self.right = nn.LSTM(channels, size, batch_first=True)
        self.width, self.whole = 2 * size, whole

    def forward(self, windows: Tensor) -> Tensor:
        steps = windows.transpose(1, 2)
        stop = steps.shape[1] if self.whole else steps.shape[1] // 2 + 1
        from_left, _ = self.left(steps[:, :stop])
        from_right, _ = self.right(steps.flip(1)[:, :stop])
        if self.whole:
            return torch.cat([from_left.amax(1), from_right.amax(1)], 1)
        return torch.cat([from_left[:, -1], from_right[:, -1]], 1)


class Nothing(nn.Module):
    """For the baseline that knows only durations."""

    width = 1

    def forward(self, windows: Tensor) -> Tensor:
        return windows[:, 0, :1] * 0  # so that the exported network still takes windows


_ENCODERS = {"cnn": Convolutions, "lstm": Recurrent, "feedforward": Aggregates, "bilstm": Bidirectional}


def _encoder(channels: int, settings: DetectorSettings) -> nn.Module:
    if settings.network == "none":
        return Nothing()
    if settings.unit == "utterance":
        return Bidirectional(channels, settings.size, whole=True)
    return _ENCODERS[settings.network](channels, settings.size)


class Network(nn.Module):
    OUTPUTS = ("logits", "hidden", "encoded")

    def __init__(self, samples: Samples, classes: int, settings: DetectorSettings) -> None:
        super().__init__()
        _, channels, _ = samples.windows.shape
        self.encoder = _encoder(channels, settings)
        self.register_buffer("mean", torch.tensor(np.mean(samples.extras, axis=0)))
        self.register_buffer("deviation", torch.tensor(np.std(samples.extras, axis=0) + _DEVIATION_FLOOR))
        dropout = nn.Dropout(_PROMINENCE_DROPOUT if settings.prominence else 0.0)
        self.extras = nn.Sequential(dropout, nn.Linear(samples.extras.shape[1], _EXTRAS_WIDTH), nn.ReLU())
        width = self.encoder.width + _EXTRAS_WIDTH
        self.embedding = None
        if settings.embeddings:
            self.embedding = nn.Embedding(TOKEN_BUCKETS, _EMBEDDING)
            nn.init.zeros_(self.embedding.weight)  # so that a word never seen adds nothing
            width += _EMBEDDING
        self.merge = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(width, _HIDDEN_WIDTH), nn.Tanh())
        self.output = nn.Linear(_HIDDEN_WIDTH, classes)

    def forward(self, windows: Tensor, extras: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the last hidden layer, and what the encoder made of the windows."""
        encoded = self.encoder(windows)
        parts = [encoded, self.extras((extras - self.mean) / self.deviation)]
        if self.embedding is not None:
            parts.append(self.embedding(tokens))
        hidden = self.merge(torch.cat(parts, 1))
        return self.output(hidden), hidden, encoded
