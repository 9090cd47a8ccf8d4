"""Stage: pretrained models read a sample of the sentences, knowing nothing of the seeds."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import EncodeSettings

_SHARD_SENTENCES = 4_000


def encode(job: Job, corpus: Path, settings: EncodeSettings) -> Report:
    import numpy as np

    from absa_core.storage.columns import read_columns
    from absa_core.teaching.encoding import Encoding
    from absa_core.teaching.sampling import choose_sentences, detokenize
    from absa_core.text.corpus import Corpus

    text = Corpus.read(corpus)
    ratings = read_columns(corpus / "ratings.parquet")["rating"]
    chosen = choose_sentences(text, ratings, settings.encoder_tokens)
    texts = detokenize(text, chosen)

    tasks = (
        [("sentiment", texts[: settings.sentiment_sentences])] if settings.sentiment_model else []
    )
    tasks += [
        ("sentences", texts[at : at + _SHARD_SENTENCES])
        for at in range(0, len(texts), _SHARD_SENTENCES)
    ]
    tasks += [("words", text.repeated_words())]
    with tempfile.TemporaryDirectory(dir=job.out) as scratch:
        files = [Path(scratch) / f"{number}.parquet" for number in range(len(tasks))]
        shards = [
            (kind, part, texts[:64], settings, job.threads, job.device, file)
            for (kind, part), file in zip(tasks, files, strict=True)
        ]
        for done, _ in enumerate(job.spread(encode_shard, shards), 1):
            job.progress(done / len(shards))
        *results, words = (read_columns(file) for file in files)

    polarity = np.full(len(texts), np.nan, np.float32)
    if settings.sentiment_model:
        read = results.pop(0)["polarity"]
        polarity[: len(read)] = read
    sentences = np.concatenate([result["vector"] for result in results])
    Encoding(chosen, sentences, polarity, words["word"].tolist(), words["vector"]).write(job.out)
    return Report({"sentences": len(texts), "words": len(words["word"])})


def encode_shard(
    kind: str,
    texts: Sequence[str],
    probes: Sequence[str],
    settings: EncodeSettings,
    threads: int,
    device: str,
    out: Path,
) -> None:
    """All shards try the fast precision on the same `probes`, so that they decide alike."""
    from absa_core.common.tensors import torch_threads
    from absa_core.storage.atomic import atomic_file
    from absa_core.storage.columns import write_columns
    from absa_core.teaching.encode import list_words, open_encoder, polarity_of, word_vectors

    with torch_threads(threads), atomic_file(out) as file:
        if kind == "sentiment":
            name = settings.sentiment_model
            encoder = open_encoder(name, classifier=True, device=device, probes=probes)
            write_columns(file, polarity=polarity_of(encoder, encoder.encode(texts), name))
            return
        probes = [settings.encoder_prefix + text for text in probes]
        encoder = open_encoder(settings.encoder, classifier=False, device=device, probes=probes)
        if kind == "words":
            words = list_words(encoder, texts)
            write_columns(file, word=words, vector=word_vectors(encoder, words, settings))
        else:
            write_columns(
                file, vector=encoder.encode([settings.encoder_prefix + text for text in texts])
            )
