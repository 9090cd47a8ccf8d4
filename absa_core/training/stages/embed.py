"""Stage: the joint topic embedding. The seeds enter here."""

import json
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import TopicSettings
from absa_core.records import Seeds


def embed(
    job: Job,
    corpus: Path,
    phrases: Path,
    seeds: Seeds,
    settings: TopicSettings,
    vectors: Path | None,
    spare: Path | None = None,
    *,
    seed: int,
) -> Report:
    """`spare` is JSON, with seeds for each aspect or sentiment whose own are not in the reviews."""
    from absa_core.storage.columns import read_columns
    from absa_core.text.corpus import Corpus
    from absa_core.text.rules import TextRules
    from absa_core.text.tokens import words_of
    from absa_core.topics.seeds import place_seeds
    from absa_core.topics.train import count_terms, train_embedding

    text, rules = Corpus.read(corpus), TextRules.read(corpus)
    spares: dict[str, list[str]] | None = json.loads(spare.read_bytes()) if spare else None
    groups = (
        seeds.aspects,
        *seeds.aspects.values(),
        *seeds.sentiments.values(),
        *(spares or {}).values(),
    )
    terms = {word: " ".join(words_of(word, rules.version)) for group in groups for word in group}
    mined = read_columns(phrases / "phrases.parquet")["phrase"].tolist()
    vocabulary, sentences, counts = count_terms(text, mined, list(terms.values()), settings)
    rows, warnings = place_seeds(seeds, terms, vocabulary, counts, spares)

    start, sweep = None, None
    if vectors:
        from absa_core.readers.vectors import read_vectors

        start = dict(zip(*read_vectors(vectors, set(vocabulary.terms)), strict=True))
        if len(start) < (counts > 0).sum() / 10:
            warnings.append(
                f"{vectors.name} has vectors for only {len(start)} words of the reviews. "
                "Is it for their language?"
            )
    if job.device == "cuda":
        from absa_core.topics.batched import BatchedPass

        sweep = BatchedPass("cuda")
    embedding, curves = train_embedding(
        vocabulary,
        sentences,
        text.reviews,
        rows,
        settings,
        seed=seed,
        threads=job.threads,
        sweep=sweep,
        start=start,
        progress=job.progress,
    )
    embedding.write(job.out)
    return Report({"terms": len(vocabulary)}, curves, warnings)
