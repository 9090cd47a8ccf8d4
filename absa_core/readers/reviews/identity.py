"""Give each review an id that lasts from export to export, and find the repeated ones."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]

MADE_ID = "h[0-9a-f]{16}"
"""The pattern of the id of a review that its file gave none."""

DAY_MS, NO_MOMENT = 86_400_000, -(2**62)
UNDATED = NO_MOMENT // DAY_MS

SUBSTANTIAL_CHARS = 30
"""Two people do write the same shorter text, such as "Very good value for money"."""


def hash_text(trimmed: bytes) -> int:
    """`hash_texts`, of one text in UTF-8."""
    if b"\r" in trimmed or b"\xcc" in trimmed or b"\xcd" in trimmed:
        lines = trimmed.decode().replace("\r\n", "\n").replace("\r", "\n")
        trimmed = unicodedata.normalize("NFC", lines).encode()
    return xxh3_64_intdigest(trimmed)


def hash_texts(texts: pa.Array) -> Hashes:
    """Equal for texts that differ only in their line ends, outer space or form of accents."""
    texts = pc.utf8_trim_whitespace(texts).fill_null("")
    encoded = texts.cast(pa.binary()).to_numpy(zero_copy_only=False)
    hashes = np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(encoded))
    # Few texts need more. In UTF-8, a combining accent starts with CC or CD.
    data = b"".join(encoded.tolist())
    unusual: set[int] = set()
    for octet in (b"\r", b"\xcc", b"\xcd"):
        if octet in data:
            places = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(octet))
            unusual.update(np.searchsorted(np.cumsum(pc.binary_length(texts)), places, "right"))
    for row in unusual:
        hashes[row] = hash_text(encoded[row])
    return hashes


def is_substantial(texts: pa.Array) -> NDArray[np.bool_]:
    """Whether a text is long enough that two people would not both have written it."""
    # Counting the characters of whole texts takes twice as long.
    starts = pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(texts), 0, SUBSTANTIAL_CHARS)
    return np.asarray(pc.utf8_length(starts).fill_null(0)) >= SUBSTANTIAL_CHARS


def combine(hashes: Hashes, numbers: NDArray[np.int64] | Hashes) -> Hashes:
    """Fold numbers into hashes, by SplitMix64's step. Users store ids, so this never changes."""
    mixed = hashes + (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def occurrences(keys: Hashes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each key, the position of the first that equals it, and how many such come before it."""
    order = np.argsort(keys)
    ranked = keys[order]
    starts = np.arange(len(keys))
    starts[1:][ranked[1:] == ranked[:-1]] = 0
    np.maximum.accumulate(starts, out=starts)
    # Equal keys are put in order afterwards, which is several times quicker than a stable sort.
    order = np.sort(starts << 32 | order) & 0xFFFFFFFF
    first, number = np.empty_like(order), np.empty_like(order)
    first[order] = order[starts]
    number[order] = np.arange(len(keys)) - starts
    return first, number


def made_ids(seeds: Hashes) -> pa.Array:
    """The ids of one file's reviews, from their texts' hashes combined with their days."""
    return spell(combine(seeds, occurrences(seeds)[1]))


def spell(hashes: Hashes) -> pa.Array:
    """`h` and 16 hex digits; without the letter, Excel would take some for numbers."""
    digits = np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), np.uint8)
    letters = np.insert(digits.reshape(-1, 16), 0, ord("h"), axis=1)
    fixed = pa.Array.from_buffers(pa.binary(17), len(hashes), [None, pa.py_buffer(letters.ravel())])
    return fixed.cast(pa.binary()).cast(pa.string())
