"""Stage: the reviews fit to learn from, as sentences of tokens, and their languages."""

import tempfile
from collections import Counter
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import TextSettings
from absa_core.errors import InputError
from absa_core.text.rules import ANY_LANGUAGE, ENGLISH, LANGUAGES, TextRules, parse_languages

_SHARD_ROWS = 50_000
_DETECTED_REVIEWS = 3000
# Once the multilingual models are needed, a further language costs nothing.
_MINOR_SHARE, _MINOR_REVIEWS = 0.005, 3


def tokenize(job: Job, reviews: Path, settings: TextSettings) -> Report:
    """Leaves out repeats, and reviews that are empty, too long or in another language."""
    import numpy as np
    import pyarrow.parquet as pq

    from absa_core.storage.columns import read_columns, write_columns
    from absa_core.text.corpus import Corpus

    rows, counts = pq.read_metadata(reviews).num_rows, _count_languages(reviews)
    languages = parse_languages(settings.languages) or _worth_reading(counts, settings)
    rules = TextRules(
        settings.english_rules if languages == (ENGLISH,) else ANY_LANGUAGE, languages
    )
    with tempfile.TemporaryDirectory(dir=job.out) as scratch:
        folders = {
            first: Path(scratch) / str(first) for first in range(0, max(rows, 1), _SHARD_ROWS)
        }
        shards = [(reviews, first, rules, folder) for first, folder in folders.items()]
        for done, _ in enumerate(job.spread(tokenize_shard, shards), 1):
            job.progress(done / len(shards))
        corpus = Corpus.join([Corpus.read(folder) for folder in folders.values()])
        codes = [
            it
            for part in folders.values()
            for it in read_columns(part / "reviews.parquet")["language"]
        ]
    used, shares = (
        len(np.unique(corpus.reviews)),
        {it: n / counts.total() for it, n in counts.most_common()},
    )
    found = ", ".join(f"{it} {share:.0%}" for it, share in shares.items() if share >= _MINOR_SHARE)
    if len(corpus) < settings.min_sentences:
        raise InputError(
            f"Too little text to train on: {len(corpus)} sentences in {used} usable reviews (of "
            f"{rows} rows; repeats and languages other than {', '.join(languages)} do not count). "
            f"Training needs at least {settings.min_sentences} sentences, and does well from about "
            "1,000 reviews. Add reviews."
        )
    corpus.write(job.out)
    rules.write(job.out)
    write_columns(job.out / "reviews.parquet", language=codes, **read_columns(reviews, "rating"))
    unread = sum(share for it, share in shares.items() if it not in languages)
    warning = (
        f"The reviews' languages are {found}. The model reads {', '.join(languages)}, and marks "
        "the rest. --languages chooses others."
    )
    metrics = {"reviews": used, "sentences": len(corpus), "tokens": len(corpus.starts)}
    return Report(
        metrics | {f"language.{it}": shares.get(it, 0) for it in languages},
        warnings=[warning] if unread >= 2 * _MINOR_SHARE else [],
    )


def _count_languages(reviews: Path) -> Counter[str]:
    """Among reviews from evenly spaced places in the file."""
    import pyarrow.parquet as pq

    from absa_core.limits import MAX_REVIEW_CHARS
    from absa_core.text.customer import customers_words
    from absa_core.text.language import detect
    from absa_core.text.sentences import split

    with pq.ParquetFile(reviews) as file:
        step = max(1, file.metadata.num_rows // _DETECTED_REVIEWS)
        texts = [
            it
            for batch in file.iter_batches(columns=["text"])
            for it in batch["text"][::step].to_pylist()
        ]
    texts = [
        it.strip()[:500] for it in customers_words([(it or "")[:MAX_REVIEW_CHARS] for it in texts])
    ]
    return Counter(filter(None, detect(texts, split(texts, whole=True), ())))


def _worth_reading(counts: Counter[str], settings: TextSettings) -> tuple[str, ...]:
    least = max(_MINOR_SHARE * counts.total(), min(_MINOR_REVIEWS, counts.total() / 2))
    known = {it: n for it, n in counts.most_common() if it in LANGUAGES and n >= least}
    foreign = sum(known.values()) - known.get(ENGLISH, 0)
    return tuple(known) if foreign > settings.max_foreign_share * counts.total() else (ENGLISH,)


def tokenize_shard(reviews: Path, first: int, rules: TextRules, out: Path) -> None:
    from dataclasses import replace

    import numpy as np
    import pyarrow.parquet as pq

    from absa_core.limits import MAX_REVIEW_CHARS
    from absa_core.storage.atomic import atomic_folder
    from absa_core.storage.columns import write_columns
    from absa_core.text.customer import customers_words
    from absa_core.text.language import detect
    from absa_core.text.sentences import split

    with pq.ParquetFile(reviews) as file:
        sizes = [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]
        bounds = np.cumsum([0, *sizes])
        groups = np.flatnonzero((bounds[1:] > first) & (bounds[:-1] < first + _SHARD_ROWS))
        table = file.read_row_groups(groups.tolist(), ["text", "duplicate_of"])
    table = table.slice(first - (bounds[groups[0]] if len(groups) else 0), _SHARD_ROWS)
    texts = customers_words(
        [
            text if text and not repeats and len(text) <= MAX_REVIEW_CHARS else ""
            for text, repeats in zip(*table.to_pydict().values(), strict=True)
        ]
    )
    corpus = split(texts, rules=rules.version)
    languages = [it or "" for it in detect(texts, corpus, rules.languages)]
    readable = np.isin(languages, ["", *rules.languages])
    corpus = corpus.take(np.flatnonzero(readable[corpus.reviews]))
    with atomic_folder(out) as folder:
        replace(corpus, reviews=corpus.reviews + first).write(folder)
        write_columns(folder / "reviews.parquet", language=languages)
