"""What the pretrained models made of a corpus, before any seed was known."""

from dataclasses import dataclass
from pathlib import Path

from absa_core.common.arrays import Floats, Ints
from absa_core.storage.columns import read_columns, write_columns


@dataclass(frozen=True, slots=True)
class Encoding:
    """`sentences` are the vectors of the corpus's sentences `chosen`.

    `polarity` is the sentiment model's logit for the first of them, and NaN for the rest.
    """

    chosen: Ints
    sentences: Floats
    polarity: Floats
    words: list[str]
    word_vectors: Floats

    def write(self, folder: Path) -> None:
        write_columns(
            folder / "sentences.parquet",
            sentence=self.chosen,
            vector=self.sentences,
            polarity=self.polarity,
        )
        write_columns(folder / "words.parquet", word=self.words, vector=self.word_vectors)

    @classmethod
    def read(cls, folder: Path) -> "Encoding":
        sentences, words = (
            read_columns(folder / f"{name}.parquet") for name in ("sentences", "words")
        )
        return cls(
            sentences["sentence"],
            sentences["vector"],
            sentences["polarity"],
            words["word"].tolist(),
            words["vector"],
        )
