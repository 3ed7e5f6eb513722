"""The fusion models. Each takes a take's features followed by its default mark, and gives a mark.

They learn how the teacher departs from the default, so with nothing to learn they stay near it.
"""

import torch
from torch import Tensor, nn

FEATURES_PER_MODULE = 4
FILTERS = 8
# A feature that hardly varied in training must not be magnified when it does.
LEAST_SPREAD = 5.0


class Fusion(nn.Module):
    """`body` sees standardised inputs, and gives her standardised departure from the default."""

    centre: Tensor
    spread: Tensor
    shift: Tensor
    scale: Tensor

    def __init__(self, body: nn.Module, inputs: Tensor, marks: Tensor) -> None:
        super().__init__()
        self.body = body
        departures = marks - inputs[:, -1]
        self.register_buffer("centre", inputs.mean(0))
        self.register_buffer("spread", inputs.std(0).clamp(min=LEAST_SPREAD))
        self.register_buffer("shift", departures.mean())
        self.register_buffer("scale", departures.std().clamp(min=1))

    def standard(self, inputs: Tensor) -> Tensor:
        return (inputs - self.centre) / self.spread

    def targets(self, inputs: Tensor, marks: Tensor) -> Tensor:
        return ((marks - inputs[:, -1] - self.shift) / self.scale)[:, None]

    def forward(self, inputs: Tensor) -> Tensor:
        departures = self.body(self.standard(inputs))[:, 0] * self.scale + self.shift
        return (inputs[:, -1] + departures).clamp(0, 100)


class Convolutional(nn.Module):
    """Liu's (2024) layers: convolution, batch normalisation, pooling, and a fully connected one.

    Each module is a channel. The last layer also sees the inputs, and gives a number, not a class.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.channels = (width - 1) // FEATURES_PER_MODULE
        self.convolve = nn.Sequential(
            nn.Conv1d(self.channels, FILTERS, kernel_size=3, padding=1, bias=False),
            nn.BatchNorm1d(FILTERS),
            nn.ReLU(),
            nn.AvgPool1d(2),
            nn.Flatten(),
        )
        self.connect = nn.Linear(FILTERS * FEATURES_PER_MODULE // 2 + width, 1)
        for weights in self.connect.parameters():
            nn.init.zeros_(weights)

    def forward(self, inputs: Tensor) -> Tensor:
        grid = inputs[:, :-1].reshape(-1, self.channels, FEATURES_PER_MODULE)
        return self.connect(torch.cat([self.convolve(grid), inputs], dim=1))
