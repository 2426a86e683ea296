"""The detectors' networks in torch: training, and export to ONNX."""

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from prosody.events.inputs import TOKEN_BUCKETS, Samples, Settings
from prosody.plumbing.arrays import Array
from prosody.plumbing.threads import thread_count

_BATCH = 64
_EMBEDDING = 10  # Stehwien's bottleneck


class Convolutions(nn.Sequential):
    """Stehwien's CNN: kernels of 6 frames at a stride of 4, then of 4 at a stride of 2, and max pooling."""

    def __init__(self, channels: int, size: int) -> None:
        super().__init__(nn.Conv1d(channels, size, 6, 4), nn.ReLU(), nn.Conv1d(size, size, 4, 2), nn.ReLU())
        self.width = size

    def forward(self, windows: Tensor) -> Tensor:
        return super().forward(windows).amax(-1)


class Recurrent(nn.Module):
    """One LSTM over the window, at every third frame. It runs backwards, so that the padding comes first."""

    def __init__(self, channels: int, size: int) -> None:
        super().__init__()
        self.lstm, self.width = nn.LSTM(channels, size, batch_first=True), size

    def forward(self, windows: Tensor) -> Tensor:
        return self.lstm(windows[..., ::3].flip(-1).transpose(1, 2))[0][:, -1]


class Aggregates(nn.Module):
    """The feed-forward baseline: each descriptor's minimum, maximum, mean and deviation in each of the three units."""

    def __init__(self, channels: int, size: int) -> None:
        super().__init__()
        self.layer, self.width = nn.Linear(5 * 4 * (channels - 1), size), size

    def forward(self, windows: Tensor) -> Tensor:
        values, own = windows[:, :-1], windows[:, -1:]
        begun, present = own.cumsum(-1).clamp(max=1), (values[:, :1] != 0).float()
        parts = []
        for mask in (1 - begun, own, (begun - own) * present):
            count = mask.sum(-1).clamp(min=1)
            mean = (values * mask).sum(-1) / count
            centred = (values - mean[..., None]) * mask
            parts.append(
                torch.cat(
                    [
                        mean + centred.amin(-1),
                        mean + centred.amax(-1),
                        mean,
                        (centred.square().sum(-1) / count + 1e-6).sqrt(),
                    ],
                    1,
                )
            )
        return self.layer(torch.cat([*parts, (parts[1] - parts[0]).abs(), (parts[2] - parts[1]).abs()], 1)).relu()


class Bidirectional(nn.Module):
    """López-Zorrilla's two LSTMs: from each edge to the centre, or with `whole`, each through the whole sequence."""

    def __init__(self, channels: int, size: int, whole: bool = False) -> None:
        super().__init__()
        self.left, self.right = (nn.LSTM(channels, size, batch_first=True) for _ in range(2))
        self.width, self.whole = 2 * size, whole

    def forward(self, windows: Tensor) -> Tensor:
        steps = windows.transpose(1, 2)
        stop = steps.shape[1] if self.whole else steps.shape[1] // 2 + 1
        ends = self.left(steps[:, :stop])[0], self.right(steps.flip(1)[:, :stop])[0]
        return torch.cat([end.amax(1) if self.whole else end[:, -1] for end in ends], 1)


class Nothing(nn.Module):
    """For the baseline that knows only durations."""

    width = 1

    def forward(self, windows: Tensor) -> Tensor:
        return windows[:, 0, :1] * 0


class Network(nn.Module):
    def __init__(self, samples: Samples, classes: int, settings: Settings) -> None:
        super().__init__()
        channels, size = samples.windows.shape[1], settings["size"]
        encoders = {"cnn": Convolutions, "lstm": Recurrent, "feedforward": Aggregates, "bilstm": Bidirectional}
        if settings["network"] == "none":
            self.encoder: nn.Module = Nothing()
        elif settings["unit"] == "utterance":
            self.encoder = Bidirectional(channels, size, whole=True)
        else:
            self.encoder = encoders[settings["network"]](channels, size)
        self.register_buffer(
            "moments", torch.tensor(np.array([samples.extras.mean(axis=0), samples.extras.std(axis=0) + 1e-3]))
        )
        self.extras = nn.Sequential(
            nn.Dropout(0.1 * settings["prominence"]), nn.Linear(samples.extras.shape[1], 64), nn.ReLU()
        )
        self.embedding = nn.Embedding(TOKEN_BUCKETS, _EMBEDDING) if settings["embeddings"] else None
        if self.embedding is not None:
            nn.init.zeros_(self.embedding.weight)  # so that a word never seen adds nothing
        width = self.encoder.width + 64 + _EMBEDDING * settings["embeddings"]
        self.merge = nn.Sequential(nn.Dropout(settings["dropout"]), nn.Linear(width, 20), nn.Tanh())
        self.output = nn.Linear(20, classes)

    def forward(self, windows: Tensor, extras: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the last hidden layer, and what the encoder made of the windows."""
        encoded = self.encoder(windows)
        lexical = [] if self.embedding is None else [self.embedding(tokens)]
        hidden = self.merge(
            torch.cat([encoded, self.extras((extras - self.moments[0]) / self.moments[1]), *lexical], 1)
        )
        return self.output(hidden), hidden, encoded


def epoch_rows(truth: Array, progress: float, schedule: bool, random: np.random.Generator) -> Array:
    """With the imbalance schedule, an epoch starts with two negatives for each positive, and ends with them all."""
    positives, negatives = np.flatnonzero(truth > 0), random.permutation(np.flatnonzero(truth == 0))
    fewest = min(2 * len(positives), len(negatives))
    count = fewest + int((len(negatives) - fewest) * np.tanh(2 * progress) / np.tanh(2)) if schedule else len(negatives)
    return random.permutation(np.concatenate([positives, negatives[:count]]))


def fit(samples: Samples, truth: Array, classes: int, settings: Settings, seed: int, path: Path) -> None:
    """Train on samples with labels from 0, and write the network."""
    torch.manual_seed(seed)
    torch.set_num_threads(thread_count())
    network, random = Network(samples, classes, settings).train(), np.random.default_rng(seed)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    tensors, labels = (
        [torch.from_numpy(np.ascontiguousarray(column)) for column in samples],
        torch.from_numpy(truth.astype(np.int64)),
    )
    for epoch in range(settings["epochs"]):
        optimiser.param_groups[0]["lr"] = settings["learning_rate"] * (1 - epoch / settings["epochs"])
        rows = epoch_rows(truth, (epoch + 1) / settings["epochs"], settings["schedule"], random)
        for batch in torch.from_numpy(rows).split(_BATCH * (1 + len(truth) // 8000)):
            loss = nn.functional.cross_entropy(network(*(tensor[batch] for tensor in tensors))[0], labels[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    outputs = ["logits", "hidden", "encoded"]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(tensor[:1] for tensor in tensors),
            path,
            input_names=list(Samples._fields),
            output_names=outputs,
            dynamic_axes={name: {0: "unit"} for name in (*Samples._fields, *outputs)},
            opset_version=18,
            dynamo=False,
        )
