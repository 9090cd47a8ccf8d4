"""The loss of the judge and of the students. `common/outputs.py` says what it is a loss on."""

import torch
from torch import Tensor, nn

from absa_core.common import outputs
from absa_core.common.arrays import Floats, Ragged
from absa_core.common.tensors import to_device_of
from absa_core.teaching.supervision import Supervision

# A sentence has many words, whose losses would drown that of the sentence itself.
WORD_WEIGHT = 0.25


def pool(words: Tensor, sentences: Ragged) -> tuple[Tensor, Tensor]:
    """`Pooled.of`, with gradients."""
    width, owners = words.shape[1], to_device_of(words, sentences.owners)

    def total(values: Tensor) -> Tensor:
        return values.new_zeros(len(sentences), *values.shape[1:]).index_add(0, owners, values)

    linked = torch.column_stack([words[:, outputs.links(width)], words[:, outputs.OPINION]])
    means = total(torch.column_stack([words[:, outputs.topics(width)], words[:, outputs.JUDGES]]))
    peaks = torch.zeros_like(means).scatter_reduce(
        0, owners[:, None].expand_as(linked), linked, "amax", include_self=False
    )
    presence = means / to_device_of(words, sentences.lengths)[:, None] + outputs.PEAK_WEIGHT * peaks
    weights = linked.sigmoid() * words[:, outputs.OPINION, None].sigmoid() + 1e-6
    weights = weights / total(weights)[owners]
    return presence, total(weights[:, :, None] * words[:, None, outputs.SENTIMENT])


def opinion_loss(words: Tensor, wanted: Supervision, word_weight: float = WORD_WEIGHT) -> Tensor:
    """Cross-entropy on all that the labels have a view on, per sentence."""

    def binary(logits: Tensor, labels: Floats) -> Tensor:
        told = to_device_of(words, labels)
        return nn.functional.binary_cross_entropy_with_logits(
            logits, told.nan_to_num(), (~told.isnan()).float(), reduction="sum"
        )

    def classes(logits: Tensor, labels: Floats) -> Tensor:
        return -(logits.log_softmax(-1) * to_device_of(words, labels)).sum()

    presence, sentiments = pool(words, wanted.corpus.sentences)
    by_word = (
        binary(words[:, [outputs.TARGET, outputs.OPINION]], wanted.spans)
        + binary(words[:, outputs.links(words.shape[1])], wanted.links)
        + classes(words[:, outputs.SENTIMENT], wanted.word_sentiments)
    )
    by_sentence = binary(presence, wanted.presence) + classes(sentiments, wanted.sentiments)
    return (by_sentence + word_weight * by_word) / len(wanted)
