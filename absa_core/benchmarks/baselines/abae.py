"""ABAE (He et al., 2017): an autoencoder that rebuilds a sentence from a few topic vectors."""

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torch.nn.functional import normalize

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import attend, mean, padded
from absa_core.benchmarks.baselines.seed_task import Classify, SeedTask
from absa_core.common.arrays import Floats, Ragged, unit

GRID = {"topics": (14, 30), "orthogonality": (1.0, 0.1), "steps": (10_000,)}
BATCH, NEGATIVES, VOCABULARY = 50, 20, 9_000


class Autoencoder(nn.Module):
    def __init__(self, vectors: Floats, topics: Floats) -> None:
        super().__init__()
        self.vectors = torch.tensor(vectors)
        self.topics = nn.Parameter(torch.tensor(topics))
        self.focus = nn.Linear(vectors.shape[1], vectors.shape[1], bias=False)
        self.mix = nn.Linear(vectors.shape[1], len(topics))

    def forward(self, sentences: Ragged) -> tuple[Tensor, Tensor, Tensor]:
        """Return each sentence's mean word, its attended summary, and its mix of topics."""
        terms, mask = padded(sentences)
        words = self.vectors[terms]
        average = mean(words, mask)
        summary = attend((words * self.focus(average)[:, None]).sum(2), words, mask)
        return average, summary, self.mix(summary).softmax(1)

    def loss(self, sentences: Ragged, orthogonality: float) -> Tensor:
        average, summary, mix = self(sentences)
        rebuilt = normalize(mix @ self.topics)
        others = normalize(average)[torch.randint(len(average), (len(average), NEGATIVES))]
        own = (rebuilt * normalize(summary)).sum(1, keepdim=True)
        hinge = (1 - own + (others * rebuilt[:, None]).sum(2)).relu().sum(1).mean()
        topics = normalize(self.topics)
        overlap = (topics @ topics.T - torch.eye(len(topics))).square().sum()
        return torch.as_tensor(hinge + orthogonality * overlap)


def fit(task: SeedTask, choice: Choice) -> Classify:
    torch.manual_seed(task.seed)
    random = np.random.default_rng(task.seed)
    vectors, sentences = unit(task.embedding.vectors), task.content(task.sentences)
    frequent = vectors[task.embedding.vocabulary.content][:VOCABULARY]
    clusters = KMeans(choice["topics"], random_state=task.seed).fit(frequent)
    network = Autoencoder(vectors, unit(clusters.cluster_centers_))
    optimiser = torch.optim.Adam(network.parameters())
    filled = np.flatnonzero(sentences.lengths)
    for _ in range(choice["steps"]):
        optimiser.zero_grad()
        batch = sentences.take(random.choice(filled, BATCH))
        network.loss(batch, choice["orthogonality"]).backward()
        optimiser.step()

    # The paper has a person name each topic. Here it counts for each aspect by the nearness of its
    # seeds. Given to the nearest alone, general topics fall by chance and decide the result.
    nearness = unit(network.topics.detach().numpy()) @ task.class_vectors(vectors).T

    @torch.no_grad()
    def classify(texts: list[str]) -> list[str]:
        mix = network(task.content(task.encode(texts)))[2]
        return task.best_classes(mix.numpy() @ nearness)

    return classify
