"""Stage: the sentences that the pretrained teachers may read, as their authors wrote them.

It also counts what the ratings say of the words, in all of the corpus.
"""

from pathlib import Path

from absa_core.common.stage import Job, Report

SENTENCES_FILE = "sentences.parquet"
ENOUGH_REVIEWS = 200


def sample(job: Job, corpus: Path, reviews: Path, count: int) -> Report:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    from absa_core.storage.columns import read_columns
    from absa_core.teaching.leanings import Leanings
    from absa_core.teaching.ratings import sampling_weights
    from absa_core.teaching.sampling import choose_sentences
    from absa_core.text.corpus import Corpus
    from absa_core.text.rules import TextRules

    text, facts = Corpus.read(corpus), read_columns(corpus / "reviews.parquet")
    chosen = text.take(np.sort(choose_sentences(text, facts["rating"], count)))
    (starts, ends), texts, ids, first = chosen.spans(), [], [], 0
    with pq.ParquetFile(reviews) as file:
        for batch in file.iter_batches(columns=["text", "review_id"]):
            for at in range(*np.searchsorted(chosen.reviews, [first, first + len(batch)])):
                review = batch["text"][chosen.reviews[at] - first].as_py()
                texts.append(review[starts[at] : ends[at]])
                ids.append(batch["review_id"][chosen.reviews[at] - first].as_py())
            first += len(batch)
    languages = pa.array(facts["language"][chosen.reviews], pa.string())
    ratings = facts["rating"][chosen.reviews]
    weights = sampling_weights(ratings, facts["rating"][text.reviews])
    sentences = pa.table(
        {"text": texts, "language": languages, "review_id": ids, "rating": ratings}
    ).append_column("weight", pa.array(weights))
    pq.write_table(sentences, job.out / SENTENCES_FILE)
    Leanings.of(text, facts["rating"]).write(job.out)
    TextRules.read(corpus).write(job.out)

    warnings, used = [], len(np.unique(text.reviews))
    if used < ENOUGH_REVIEWS:
        warnings.append(
            f"There are only {used} usable reviews, so the answers come mostly from the pretrained "
            "teachers, and counts by aspect are thin. Read the quotes, and train again with more."
        )
    return Report({"sentences": len(texts)}, warnings=warnings)
