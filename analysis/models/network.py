"""The paper's LSTM and MLP, each under a tree CRF, and their training."""

from collections.abc import Callable, Sequence

from threadpoolctl import threadpool_limits

from ...stimuli.contact import Indices
from .crf import Tensor, TreeCrf
from .pytorch import torch
from .qualitative import Inputs
from .training import Training

nn = torch.nn

_CLIP = 5.0
_SMALL = 128  # hidden units. Up to here, threads gain little, and on a busy machine they cost much.


class Lstm(nn.Module):
    """A linear layer, LSTM layers, and scores after each frame."""

    def __init__(self, inputs: int, outputs: int, training: Training) -> None:
        super().__init__()
        hidden, between = training.hidden, training.dropout * (training.layers > 1)
        self.first = nn.Sequential(nn.Linear(inputs, hidden), nn.Dropout(training.dropout))
        self.cells = nn.LSTM(hidden, hidden, training.layers, batch_first=True, dropout=between)
        self.last = nn.Sequential(nn.Dropout(training.dropout), nn.Linear(hidden, outputs))

    def forward(self, frames: Tensor) -> Tensor:
        return self.last(self.cells(self.first(frames))[0])


def mlp(inputs: int, outputs: int, training: Training) -> nn.Module:
    layers = []
    for width in [inputs, *[training.hidden] * (training.layers - 1)]:
        layers += [nn.Linear(width, training.hidden), nn.ReLU(), nn.Dropout(training.dropout)]
    return nn.Sequential(*layers, nn.Linear(training.hidden, outputs))


class Network(nn.Module):
    """Scores for the CRF: from rows (N, K) through an MLP, or from sequences (N, T, K) through an LSTM, for each frame.

    Numbers are standardised as those in `example` would be; flags are left as they are.
    """

    def __init__(self, example: Inputs, crf: TreeCrf, training: Training) -> None:
        super().__init__()
        kind, inputs = Lstm if example.ndim == 3 else mlp, example.shape[-1]
        self.crf, self._training = crf, training
        outputs = crf.sizes if training.separate else [sum(crf.sizes)]
        self.parts = nn.ModuleList(kind(inputs, count, training) for count in outputs)
        rows = torch.from_numpy(example.reshape(-1, inputs))
        self._scale = None if example.dtype == bool else (rows.mean(0), rows.std(0, correction=0) + 1e-3)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.crf.edges[0].dtype)
        if self._scale:
            inputs = ((inputs - self._scale[0]) / self._scale[1]).clamp(-5, 5)
        if self.training and self._training.noise:
            inputs = inputs + self._training.noise * torch.randn_like(inputs)
        return torch.cat([part(inputs) for part in self.parts], -1)

    def cost(self, scores: Tensor, labels: Tensor) -> Tensor:
        """The cross-entropy of the whole combination of labels."""
        return self.crf.log_partition(scores) - self.crf.total(scores, labels)


def trained(
    example: Inputs,
    sizes: Sequence[int],
    parents: Sequence[int | None],
    cost: Callable[[Network, Indices], Tensor],
    training: Training,
    seed: int,
) -> Network:
    """A new network, trained to lower the `cost` of batches of the example's rows. The seed fixes the result."""
    with torch.random.fork_rng(devices=[]), threadpool_limits(1 if training.hidden <= _SMALL else None):
        torch.manual_seed(seed)
        network = Network(example, TreeCrf(sizes, parents), training)
        optimiser = torch.optim.AdamW(network.parameters(), training.learning_rate, weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.ExponentialLR(optimiser, training.decay)
        for _ in range(training.epochs):
            for batch in torch.randperm(len(example)).split(training.batch):
                optimiser.zero_grad()
                cost(network, batch.numpy()).backward()
                nn.utils.clip_grad_norm_(network.parameters(), _CLIP)
                optimiser.step()
            schedule.step()
    return network.eval().requires_grad_(False)
