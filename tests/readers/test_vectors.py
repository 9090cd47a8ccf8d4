import gzip

import numpy as np
import pytest

from absa_core import InputError
from absa_core.readers.vectors import read_vectors

WORDS = ["2024", "café", "Paris"]
VECTORS = np.array([[0.5, -1, 2], [1e-3, 0, 3], [4, 5, 6]], np.float32)
GLOVE = "".join(
    f"{w} {' '.join(map(str, v))}\n" for w, v in zip(WORDS, VECTORS, strict=True)
).encode()


def binary(end=b"\n"):
    rows = (w.encode() + b" " + v.tobytes() + end for w, v in zip(WORDS, VECTORS, strict=True))
    return b"3 3\n" + b"".join(rows)


@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b" \r\n") + b"\r\n",
        GLOVE.replace(b" ", b"\t"),
        GLOVE.replace(b"\n", b"\r"),
        b"3 3\n" + GLOVE,
        binary(),
        binary(b""),
        gzip.compress(binary()),
    ],
)
def test_every_format_gives_the_same_vectors(saved, content):
    words, vectors = read_vectors(saved(content, "vectors"))
    assert words == WORDS
    np.testing.assert_array_equal(vectors, VECTORS, strict=True)


def test_only_the_wanted_words_are_kept_and_capitals_stand_in(saved):
    path = saved(b"Tea 1 1\ntea 2 2\ntea 3 3\n. . . 4 4\nParis 5 5\n", "v.txt")
    words, vectors = read_vectors(path, {"tea", "paris", ". . .", "absent"})
    assert dict(zip(words, vectors[:, 0], strict=True)) == {"tea": 2, "paris": 5, ". . .": 4}
    assert read_vectors(path, set())[1].shape == (0, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "does not start with a word"),
        (b"id,text\n1,Good soup\n", "does not start with a word"),
        (binary()[:-5], "cut off or damaged after 2 vectors"),
        (b"4 3\n" + GLOVE, "promises 4 vectors, but it has 3"),
        (GLOVE + b"tea 1 2\n", "vector 4 has 2 values, not 3"),
        (GLOVE + b"tea 1 2 3 4\n", "vector 4 has 4 values, not 3"),
        (GLOVE + b"tea 1 nan 3\n", "vector 4 .*not a finite number"),
        (GLOVE + b"tea 1 x 3\n", "vector 4 .*not a finite number"),
        (b"1 999999999\n", "over the limit of 4,096"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_vectors(saved(content, "vectors"))
