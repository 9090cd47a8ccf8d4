"""Where a corpus's words lie before any seed has pulled on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import pyarrow as pa

from absa_core.common.arrays import Floats, Ints
from absa_core.common.progress import Progress, no_progress
from absa_core.config import Settings
from absa_core.errors import InputError
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.seeds.whole import names_of_the_whole
from absa_core.text.corpus import Corpus
from absa_core.text.customer import customers_words
from absa_core.text.sentences import split

if TYPE_CHECKING:
    from absa_core.seeds.preview import Preview


@dataclass(frozen=True, slots=True)
class WordSpace:
    """The terms that could be seeds, the commonest first, and a vector of length one for each.

    `seeds` holds the vectors of the texts that were asked for and could be placed. The recipe
    `paper` downloads nothing, and so has no `preview`.
    """

    corpus: Corpus
    terms: list[str]
    counts: Ints
    vectors: Floats
    seeds: dict[str, Floats]
    preview: "Preview | None"

    @classmethod
    def of(
        cls,
        reviews: pa.Table,
        settings: Settings,
        seeds: Sequence[str] = (),
        progress: Progress = no_progress,
    ) -> Self:
        texts = reviews["text"].filter(reviews["duplicate_of"].is_null()).drop_null().to_pylist()
        texts = customers_words([text for text in texts if len(text) <= MAX_REVIEW_CHARS])
        corpus = split(texts)
        if not len(corpus):
            raise InputError("The reviews hold no text. Check them with `absa inspect`.")
        whole, preview = names_of_the_whole(texts, corpus), None
        # One way imports numba and the other torch, which take seconds each.
        if not settings.teachers.encoder:
            from absa_core.seeds.named_things import named_things

            terms, counts, vectors = named_things(corpus, whole, seeds, settings)
        else:
            from absa_core.seeds.judged_words import judged_words
            from absa_core.seeds.preview import Preview

            preview = Preview.of(texts, settings.teachers, progress)
            terms, counts, vectors = judged_words(preview, whole, seeds)
        of_seeds = zip(seeds, vectors[len(terms) :], strict=True)
        placed = {term: vector for term, vector in of_seeds if vector.any()}
        return cls(corpus, terms, counts, vectors[: len(terms)], placed, preview)
