"""The peer of every training benchmark: gensim's skip-gram, by its fastest path."""

from importlib.util import find_spec
from pathlib import Path

from absa_core.benchmarks.speed.timing import Setup, Timing, isolated, seconds_of
from absa_core.errors import InputError


def time_gensim(setup: Setup, reviews: Path) -> Timing:
    if find_spec("gensim") is None:
        raise InputError(
            "This benchmark is timed beside gensim. Install it with pip install '.[benchmark]'."
        )
    lines = setup.scratch / "sentences.txt"
    isolated(_write_sentences, reviews, lines)
    return Timing("gensim skip-gram", *isolated(_train, lines, setup.threads, setup.seed))


def _write_sentences(reviews: Path, lines: Path) -> None:
    """One sentence a line, without punctuation, which our kernel skips too."""
    from absa_core.benchmarks.examples import review_texts
    from absa_core.text.sentences import split

    corpus = split(review_texts(reviews))
    words = [word if any(map(str.isalnum, word)) else "" for word in corpus.words]
    values, bounds = corpus.sentences.values, corpus.sentences.bounds
    with lines.open("w", encoding="utf-8") as file:
        for at in range(len(corpus)):
            print(*(words[it] for it in values[bounds[at] : bounds[at + 1]].tolist()), file=file)


def _train(lines: Path, threads: int, seed: int) -> float:
    from gensim.models import Word2Vec

    settings = {"vector_size": 100, "window": 5, "negative": 5, "epochs": 7, "min_count": 2}
    return seconds_of(
        lambda: Word2Vec(corpus_file=str(lines), sg=1, workers=threads, seed=seed, **settings)
    )
