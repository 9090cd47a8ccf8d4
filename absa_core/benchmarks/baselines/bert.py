"""BERT (Devlin et al., 2019), fine-tuned on the sentences that hold seeds of just one class."""

import numpy as np
import torch
from torch import nn

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.seed_task import Classify, SeedTask
from absa_core.common.arrays import Ints
from absa_core.networks.precision import mixed_precision
from absa_core.teaching.pretrained import MAX_TOKENS, Encoder, load_pretrained

GRID = {"model": ("google-bert/bert-base-uncased",), "rate": (5e-5, 1e-4), "sentences": (640,)}
BATCH, MAX_WORDS = 16, 25


def fit(task: SeedTask, choice: Choice) -> Classify:
    torch.manual_seed(task.seed)
    rows, labels = _keyword_matches(task, choice["sentences"])
    tokenizer, encoder = load_pretrained(choice["model"], classifier=False)
    head = nn.Linear(encoder.config.hidden_size, len(task.seed_words))
    trained = [*encoder.parameters(), *head.parameters()]
    optimiser = torch.optim.AdamW(trained, choice["rate"], fused=True)
    by_length = torch.tensor(task.sentences.lengths[rows] + 4 * torch.rand(len(rows)).numpy())
    batches = by_length.argsort().split(BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(10 * (step + 1) / len(batches), 1 - step / len(batches))
    )
    encoder.train()
    for batch in (batches[at] for at in torch.randperm(len(batches)).tolist()):
        texts = [task.texts[row] for row in rows[batch.tolist()]]
        tokens = tokenizer(
            texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        with mixed_precision("cpu"):
            scores = head(encoder(**tokens).pooler_output).float()
        optimiser.zero_grad()
        nn.functional.cross_entropy(scores, torch.tensor(labels)[batch]).backward()
        optimiser.step()
        schedule.step()
    reader = Encoder(tokenizer, encoder.eval(), lambda out: head(out.pooler_output), "cpu")
    return lambda texts: task.best_classes(reader.encode(texts))


def _keyword_matches(task: SeedTask, most: int) -> tuple[Ints, Ints]:
    """Return a sample of the matching sentences, an equal share for each class, and their class."""
    sentences, classes = task.sentences, task.seed_terms(task.name)
    holds = np.stack(
        [sentences.reduce(np.logical_or, np.isin(sentences.values, terms)) for terms in classes]
    )
    random = np.random.default_rng(task.seed)
    alone = holds & (holds.sum(0) == 1) & (sentences.lengths <= MAX_WORDS)
    chosen = [random.permutation(np.flatnonzero(it))[: most // len(classes)] for it in alone]
    return np.concatenate(chosen), np.repeat(np.arange(len(chosen)), list(map(len, chosen)))
