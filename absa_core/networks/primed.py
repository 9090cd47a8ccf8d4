"""The two pretrained transformers that the primer has taught what an opinion is.

Both take aspects in words, so they need no training for a new domain. The judge is a cross-encoder:
it reads a sentence once for each aspect. The bi-encoder reads it once, and is far cheaper.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn

from absa_core.common import outputs
from absa_core.common.tensors import to_device_of
from absa_core.networks.checkpoints import Adapter, fetch
from absa_core.networks.transformer import Transformer
from absa_core.records import Aspect
from absa_core.text.corpus import Corpus
from absa_core.text.rules import RICH_ENGLISH
from absa_core.text.sentences import split
from absa_core.text.subwords import Pieces, Subwords

_MAX_SEEDS = 8


def describe(aspect: Aspect) -> str:
    details = "; ".join(filter(None, (aspect.about, ", ".join(aspect.seeds[:_MAX_SEEDS]))))
    return f"{aspect.name} ({details})" if details else aspect.name


def by_word(states: Tensor, pieces: Pieces) -> Tensor:
    places, firsts = (to_device_of(states, it) for it in (pieces.words.values, pieces.words.bounds))
    return nn.functional.embedding_bag(places, states, firsts[:-1], mode="mean")


class Primed(nn.Module):
    """An adapter file holds the trained parameters alone, and names the model that they fit."""

    def __init__(self, base: str, layers: int, rank: int) -> None:
        super().__init__()
        self.shape = {"base": base, "layers": layers, "rank": rank}
        self.folder = fetch(base)
        self.subwords = Subwords((self.folder / "tokenizer.json").read_bytes())
        self.transformer = Transformer(self.folder)
        self.transformer.adapt(layers, rank)

    def write(self, path: Path) -> None:
        trained = {
            k: v.detach().cpu().half() for k, v in self.named_parameters() if v.requires_grad
        }
        path.write_bytes(save(trained, {"shape": json.dumps(self.shape)}))

    @classmethod
    def read(cls, adapter: str, device: str, base: str = "") -> Self:
        """`adapter` is a file, or the name of a shipped one. `base` is a copy of its model."""
        path = Adapter.named(adapter).file
        with safe_open(path, "pt") as file, torch.random.fork_rng(devices=[]):
            network = cls(**json.loads(file.metadata()["shape"]) | ({"base": base} if base else {}))
            network.load_state_dict({it: file.get_tensor(it) for it in file.keys()}, strict=False)  # noqa: SIM118
        network.transformer.merge()
        return network.to(device).eval()


class Judge(Primed):
    """On a zero-shot classifier, whose verdict "entailed" becomes the aspect's topic logit."""

    def __init__(self, base: str, layers: int, rank: int) -> None:
        super().__init__(base, layers, rank)
        own, width = self.transformer.extras, self.transformer.width
        self.pooler = nn.Linear(width, width).requires_grad_(False)
        self.pooler.load_state_dict({it: own[f"pooler.dense.{it}"] for it in ("weight", "bias")})
        self.verdict = nn.Parameter(own["classifier.weight"][0] - own["classifier.weight"][1])
        self.output = nn.Sequential(
            nn.Linear(width, 128), nn.GELU(), nn.Linear(128, outputs.columns(1))
        )

    def forward(self, texts: Sequence[str], words: Corpus, aspects: Sequence[Aspect]) -> Tensor:
        """Each text's words, judged for the one aspect beside it."""
        hypotheses = [f"This is about {describe(aspect)}" for aspect in aspects]
        pieces = self.subwords.of_pairs(texts, hypotheses, words)
        states = self.transformer(pieces.rows)
        firsts = states[to_device_of(states, pieces.rows.bounds[:-1])]
        verdicts = nn.functional.gelu(self.pooler(firsts)) @ self.verdict
        logits: Tensor = self.output(by_word(states, pieces))
        of_word = verdicts[to_device_of(states, words.sentences.owners), None]
        return logits + nn.functional.pad(of_word, (logits.shape[1] - 1, 0))


class BiEncoder(Primed):
    """On a sentence encoder. The aspects' descriptions, encoded, are its output layer's weights."""

    def __init__(self, base: str, layers: int, rank: int) -> None:
        super().__init__(base, layers, rank)
        # The last two outputs are what all links, and all topics, have in common.
        self.output = nn.Linear(self.transformer.width, outputs.columns(1))
        self.output.bias.data[-2:] = torch.tensor([-4.0, -2.0])
        self.log_scales = nn.Parameter(torch.zeros(2))

    @classmethod
    def unprimed(cls, base: str, device: str) -> Self:
        """The pretrained encoder as it is, for its `states`."""
        with torch.random.fork_rng(devices=[]):
            network = cls(base, 1, 1)
        network.transformer.merge()
        return network.to(device).eval()

    def states(self, corpus: Corpus) -> Tensor:
        pieces = self.subwords.join(corpus.sentences, self.subwords.of_words(corpus.words))
        return by_word(self.transformer(pieces.rows), pieces)

    def output_layer(self, aspects: Sequence[Aspect]) -> tuple[Tensor, Tensor]:
        """The weight and the bias that turn word states into logits for these aspects."""
        corpus = split([describe(aspect) for aspect in aspects], whole=True, rules=RICH_ENGLISH)
        states = self.states(corpus)
        owners = to_device_of(states, corpus.sentences.owners)
        sums = states.new_zeros(len(aspects), states.shape[1]).index_add(0, owners, states)
        vectors = nn.functional.normalize(sums, dim=1)
        # What all the aspects share is the domain, which tells none of them apart.
        vectors = nn.functional.normalize(vectors - vectors.mean(0) / 2, dim=1)
        own = (self.log_scales.exp()[:, None, None] * vectors).flatten(0, 1)
        rows = [*range(outputs.SHARED), *[-2] * len(aspects), *[-1] * len(aspects)]
        weight = self.output.weight[rows] + nn.functional.pad(own, (0, 0, outputs.SHARED, 0))
        return weight, self.output.bias[rows]

    def forward(self, corpus: Corpus, aspects: Sequence[Aspect]) -> Tensor:
        return nn.functional.linear(self.states(corpus), *self.output_layer(aspects))
