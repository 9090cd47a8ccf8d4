"""A transformer fine-tuned on labelled targets, to teach the co-attention network.

A target is read off as the mean state of its tokens, so one pass over a sentence serves all its
targets. Only the top layers train; the rest run once over each training sentence.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.common.arrays import Floats, Ints, Ragged, same_length_batches
from absa_core.common.tensors import to_device_of
from absa_core.config import Schedule
from absa_core.errors import InputError
from absa_core.records import SENTIMENTS
from absa_core.teaching.pretrained import load_pretrained
from absa_core.teaching.sampling import tokens_of
from absa_core.text.corpus import Corpus
from absa_core.text.spans import Spans
from absa_core.training.loop import epochs

_MAX_PIECES = 256
_BATCH_PIECES = 384


@dataclass(frozen=True, slots=True)
class _Batch:
    """Sentences of one length. `pools[t]` averages the flat states of target `targets[t]`."""

    pieces: Tensor
    targets: Ints
    pools: Tensor


class TargetTeacher(nn.Module):
    def __init__(self, name: str, trained_layers: int) -> None:
        super().__init__()
        self._tokenizer, self.lower = load_pretrained(name, classifier=False)
        stack = getattr(self.lower, "encoder", None) or getattr(self.lower, "transformer", None)
        if self.lower.config.model_type not in ("bert", "distilbert", "roberta", "xlm-roberta"):
            raise InputError(f"The teacher {name!r} is not of BERT's family. Choose one that is.")
        assert stack is not None
        self.upper, stack.layer = stack.layer[-trained_layers:], stack.layer[:-trained_layers]
        self.lower.requires_grad_(False)
        self.output = nn.Linear(self.lower.config.hidden_size, len(SENTIMENTS))

    def fit(
        self,
        corpus: Corpus,
        spans: Spans,
        labels: Floats,
        schedule: Schedule,
        random: np.random.Generator,
    ) -> list[float]:
        """The schedule's examples are whole batches. Returns each epoch's loss."""
        batches = self._batches(corpus, spans)
        states = [self._lower_states(batch).half() for batch in batches]
        usual = len(spans) / len(batches)

        def loss_of(chosen: Ints) -> Tensor:
            losses = [
                nn.functional.cross_entropy(
                    self._logits(states[n].float(), batches[n]),
                    to_device_of(states[n], labels[batches[n].targets]),
                    reduction="sum",
                )
                for n in chosen
            ]
            return torch.stack(losses).mean() / usual

        return list(epochs(self, loss_of, len(batches), schedule, random))

    def predict(self, corpus: Corpus, spans: Spans) -> Floats:
        chances = np.zeros((len(spans), len(SENTIMENTS)), np.float32)
        with torch.inference_mode():
            for batch in self._batches(corpus, spans):
                chances[batch.targets] = (
                    self._logits(self._lower_states(batch), batch).softmax(1).cpu()
                )
        return chances

    def _lower_states(self, batch: _Batch) -> Tensor:
        with torch.no_grad():
            states: Tensor = self.lower.eval()(input_ids=batch.pieces).last_hidden_state
        return states

    def _logits(self, states: Tensor, batch: _Batch) -> Tensor:
        for layer in self.upper:
            result = layer(states)
            states = result[0] if isinstance(result, tuple) else result
        logits: Tensor = self.output(batch.pools @ states.flatten(0, 1))
        return logits

    def _batches(self, corpus: Corpus, spans: Spans) -> Sequence[_Batch]:
        used, of_target = np.unique(spans.sentences, return_inverse=True)
        encoded = self._tokenizer(
            tokens_of(corpus, used),
            is_split_into_words=True,
            truncation=True,
            max_length=_MAX_PIECES,
        )
        ids, device = encoded["input_ids"], self.output.weight.device
        by_sentence = Ragged(
            np.argsort(of_target, kind="stable"), np.append(0, np.bincount(of_target).cumsum())
        )
        firsts = corpus.sentences.bounds[spans.sentences]
        batches = []
        for rows in same_length_batches(np.array([len(row) for row in ids]), _BATCH_PIECES):
            words = np.array(
                [[-1 if w is None else w for w in encoded.word_ids(row)] for row in rows.tolist()]
            )
            mine = by_sentence.take(rows)
            starts, ends = ((at - firsts)[mine.values, None] for at in (spans.starts, spans.ends))
            inside = (words[mine.owners] >= starts) & (words[mine.owners] < ends)
            pools = np.zeros((len(mine.values), *words.shape), np.float32)
            sizes = inside.sum(1, keepdims=True).clip(min=1)
            pools[np.arange(len(pools)), mine.owners] = inside / sizes
            pieces = torch.tensor([ids[row] for row in rows], device=device)
            batches.append(
                _Batch(pieces, mine.values, to_device_of(pieces, pools.reshape(len(pools), -1)))
            )
        return batches
