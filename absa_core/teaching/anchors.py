"""Tie an opinion that has no target to the word that is nearest to its aspect.

A student learns far sooner that "decor" belongs to ambience from that word than from a sentence.
"""

from collections.abc import Sequence

import pyarrow as pa

from absa_core.common.arrays import Ints
from absa_core.teaching.table import Row, by_sentence, label_table
from absa_core.text.corpus import Corpus

_TARGET, _OPINION = ("target_start", "target_end"), ("opinion_start", "opinion_end")


def anchored(
    table: pa.Table, texts: Sequence[str], corpus: Corpus, aspects: Sequence[str], nearest: Ints
) -> pa.Table:
    """`corpus` and `nearest` have a row for each text. `nearest` is as `nearness` gives it."""
    numbers, rows = {text: at for at, text in enumerate(texts)}, []
    for text, given in by_sentence(table).items():
        first = corpus.sentences.bounds[numbers[text]]
        places = dict(zip(aspects, nearest[numbers[text]], strict=True))
        for row in given:
            if (place := places.get(row["aspect"], -1)) >= 0 and not row["target_end"]:
                word = int(corpus.starts[first + place]), int(corpus.ends[first + place])
                row = row | _spans(row, word, given)
            rows.append(row)
    return label_table(rows)


def _spans(row: Row, word: tuple[int, int], others: Sequence[Row]) -> Row:
    """Those of an opinion that holds the word. Failing that, a likely opinion takes the word."""
    wanted = () if row["opinion_end"] else _OPINION
    for (start, end), taken in ((_TARGET, _TARGET + wanted), (_OPINION, wanted)):
        for other in others:
            if other[start] <= word[0] < other[end]:
                return {name: other[name] for name in taken}
    return dict(zip(_TARGET, word, strict=True)) if wanted and row["confidence"] > 0.5 else {}
