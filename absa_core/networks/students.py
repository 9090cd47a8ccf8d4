"""The two students of `best` and `fast`. Each gives the logits of `common/outputs.py`."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from absa_core.common import outputs
from absa_core.config import CnnSettings, StudentSettings
from absa_core.networks.primed import BiEncoder
from absa_core.records import Aspect
from absa_core.text.corpus import Corpus


class TransformerStudent(nn.Module):
    """The bi-encoder with new adapters, and its output layer for these aspects set free.

    That layer is stored divided by `output_scale`, so Adam moves it so many times as fast.
    """

    def __init__(
        self, primed: BiEncoder, aspects: Sequence[Aspect], settings: StudentSettings
    ) -> None:
        super().__init__()
        self.primed = primed.requires_grad_(False)
        self.scale = settings.output_scale
        with torch.no_grad():
            self.output = nn.ParameterList(it / self.scale for it in primed.output_layer(aspects))
        primed.transformer.adapt(settings.layers, settings.rank)
        primed.transformer.in_bfloat16()

    def output_layer(self) -> tuple[Tensor, Tensor]:
        weight, bias = self.output
        return self.scale * weight, self.scale * bias

    @torch.no_grad()
    def favour_praise(self, log_odds: float) -> None:
        bias = self.output[1][outputs.SENTIMENT]
        bias += torch.tensor([0.5, -0.5, 0], device=bias.device) * log_odds / self.scale

    def forward(self, corpus: Corpus) -> Tensor:
        return nn.functional.linear(self.primed.states(corpus), *self.output_layer())


class WordCNN(nn.Module):
    """Two convolutions, the second dilated and told of the whole sentence by max pooling.

    A word's vector is a small network's reading of the transformer's state for it, so what is
    learnt of one word carries over to words like it.
    """

    NEAR, FAR = (-2, -1, 0, 1, 2), (-3, 0, 3)
    STATE_SCALE = 0.3
    """Of the standardised states. It gave a lower held-out loss than 1."""
    states: Tensor

    def __init__(self, states: Tensor, columns: int, settings: CnnSettings) -> None:
        super().__init__()
        width, maps = settings.dimensions, settings.maps
        self.register_buffer("states", self.STATE_SCALE * states)
        self.project = nn.Sequential(
            nn.Linear(states.shape[1], settings.hidden),
            nn.GELU(),
            nn.Linear(settings.hidden, width),
        )
        self.near = nn.Linear(len(self.NEAR) * width, maps)
        self.far = nn.Linear(len(self.FAR) * maps, maps)
        self.whole = nn.Linear(maps, maps)
        self.output = nn.Linear(maps + width, columns)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, words: Tensor) -> Tensor:
        """`words` has a row for each sentence, with no padding."""
        distinct, places = words.unique(return_inverse=True)
        vectors = self.dropout(nn.functional.embedding(places, self.project(self.states[distinct])))
        first = self.near(_windows(vectors, self.NEAR)).relu()
        whole = self.whole(first.amax(1, keepdim=True))
        second = first + (self.far(_windows(first, self.FAR)) + whole).relu()
        logits: Tensor = self.output(torch.cat([second, vectors], 2))
        return logits


def _windows(values: Tensor, steps: Sequence[int]) -> Tensor:
    reach, length = max(steps), values.shape[1]
    padded = nn.functional.pad(values, (0, 0, reach, reach))
    return torch.cat([padded[:, reach + step :][:, :length] for step in steps], 2)
