import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from absa_core.benchmarks.baseline_stages import skip_gram
from absa_core.benchmarks.examples import sentence_texts
from absa_core.readers.reviews.api import as_reviews
from absa_core.topics.embedding import Embedding
from absa_core.training.graph import LocalRunner
from tests import synthetic


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The sentences of synthetic reviews, their seeds, and skip-gram vectors."""
    root = tmp_path_factory.mktemp("corpus")
    reviews = root / "reviews.parquet"
    pq.write_table(as_reviews([review["text"] for review in synthetic.reviews(500)]), reviews)
    sentences, vectors = skip_gram(LocalRunner(root, 1, "cpu"), reviews, synthetic.SEEDS, seed=0)
    return sentence_texts(reviews, sentences), synthetic.SEEDS, Embedding.read(vectors)


@pytest.fixture(scope="session")
def data(corpus, tmp_path_factory):
    """A benchmark folder of synthetic text that has the restaurant sets and no others."""
    root = tmp_path_factory.mktemp("data")
    folder, targets = root / "restaurant", root / "targets"
    folder.mkdir()
    targets.mkdir()
    for seed, name in enumerate(["reviews", "more-reviews"]):
        table = pa.Table.from_pylist(synthetic.reviews(300, seed))
        pq.write_table(table, folder / f"{name}.parquet")
    synthetic.write_aspects(folder / "aspects.yaml")
    for seed, part in enumerate(["dev", "test"]):
        synthetic.write_labelled(folder / f"sentences-{part}.jsonl", 100, seed)
    synthetic.write_labelled(folder / "opinions-test.jsonl", 100, kind="opinions")
    for count, part in [(300, "train"), (100, "test")]:
        (targets / f"restaurant-{part}.xml").write_text(semeval_xml(count))
    words, vectors = corpus[2].vocabulary.terms, corpus[2].vectors.astype(np.float32)
    words = [word.replace(" ", "_") for word in words]
    rows = [f"{word} ".encode() + row.tobytes() for word, row in zip(words, vectors, strict=True)]
    (root / "vectors-300d.bin").write_bytes(b"\n".join([b"%d %d" % vectors.shape, *rows]))
    return root


def semeval_xml(count):
    sentences = [
        f"<sentence><text>{item.text}</text><aspectTerms>"
        + "".join(
            f'<aspectTerm term="{item.text[it.start : it.end]}" polarity="{it.sentiment}" '
            f'from="{it.start}" to="{it.end}"/>'
            for it in item.labels
        )
        + "</aspectTerms></sentence>"
        for item in synthetic.labelled(count, count, "targets").texts
    ]
    return f"<sentences>{''.join(sentences)}</sentences>"
