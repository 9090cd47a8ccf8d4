"""Model-written sentence frames, filled with the corpus's own things and adjectives.

A small corpus has too few negations and plain statements for a network to learn them. The frames
fit any domain, and make up a few percent of the examples, or more for a small corpus.
"""

import numpy as np

from absa_core.common.arrays import Flags, Floats, Ints, Ragged
from absa_core.teaching.lexicon import Lexicon
from absa_core.text.spans import Mentions
from absa_core.text.usage import ADJECTIVE, NOUN
from absa_core.text.vocabulary import Vocabulary

# In the order of SENTIMENTS. X is a thing; a bar separates alternatives.
_FRAMES = (
    (
        "the|our X is|was GOOD",
        "GOOD X",
        "the X is|was not|never BAD",
        "no|zero complaints|problems|issues|trouble about|with the X",
        "i|we never had a|any problem|issue|complaint with the X",
        "nothing wrong|bad with|about the X",
        "i|we can|could not fault|beat the X",
        "the X did|does not disappoint",
        "the X could not have been better",
        "i|we loved|liked|enjoyed the X",
    ),
    (
        "the|our X is|was BAD",
        "BAD X",
        "the X is|was not|never GOOD",
        "the X is|was not very|that|so GOOD",
        "i|we had|have complaints|problems|issues|trouble about|with the X",
        "i|we did|do not like|enjoy|love the X",
        "the X could|should be better",
        "the X is|was nothing special",
    ),
    (
        "i|we had|got|used|took|chose|ordered the|a X",
        "i|we asked|read|talked about the X",
        "there is|was a X",
        "the X is|was ok|okay|alright|average",
        "it|they came|comes with a|the X",
    ),
)
_POOL, _LEAST_EACH = 150, 16


def fill_templates(
    count: int, vocabulary: Vocabulary, lexicon: Lexicon, random: np.random.Generator
) -> tuple[Mentions, Floats]:
    """Return sentences with their targets, and a distribution over SENTIMENTS for each."""

    def pool(flags: Flags, fallback: Floats) -> Ints:
        # Terms are numbered by frequency.
        flags = flags & np.array([" " not in term for term in vocabulary.terms])
        return np.flatnonzero(flags)[:_POOL] if flags.any() else np.array([fallback.argmax()])

    judges = (lexicon.usage[:, ADJECTIVE] > 0.5) & (lexicon.opinion > 0.8)
    things = (lexicon.usage[:, NOUN] > 0.5) & (lexicon.aspects.presence > 0.8)
    slots = {
        "X": pool(things, lexicon.aspects.presence),
        "GOOD": pool(judges & (lexicon.polarity > 0.5), lexicon.polarity),
        "BAD": pool(judges & (lexicon.polarity < -0.5), -lexicon.polarity),
    }
    frames = [
        (label, [*frame.split(), ".|.|!"]) for label, group in enumerate(_FRAMES) for frame in group
    ]
    each = max(count // len(frames), _LEAST_EACH)
    rows, starts, labels = [], [], []
    for label, parts in frames:
        choices = [
            slots[part] if part in slots else vocabulary.look_up(part.split("|")) for part in parts
        ]
        rows += np.column_stack([random.choice(words, each) for words in choices]).tolist()
        starts += [parts.index("X")] * each
        labels += [label] * each
    first = np.array(starts)
    return Mentions(Ragged.of(rows), first, first + 1), np.eye(3)[labels] * 0.94 + 0.02
