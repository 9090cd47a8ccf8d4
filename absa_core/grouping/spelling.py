"""Read a rare word as the common one that it is a slip for."""

import re
from collections.abc import Iterator, Mapping

MIN_RATIO = 10
"""How many times as common the right spelling is."""

MAX_USES = 5
MIN_LETTERS = 6
"""Among shorter words, one letter too often makes another word: "water", "waiter"."""


def corrections(counts: Mapping[str, int]) -> dict[str, str]:
    """A slip repeats letters, or adds, drops or swaps one; or it changes a vowel."""
    common: dict[str, str] = {}
    for word in sorted(counts, key=lambda it: (-counts[it], it)):
        if counts[word] >= MIN_RATIO and word.isalpha():
            for form in (word, *_blurred(word)):
                common.setdefault(form, word)
    found = {}
    for word, count in counts.items():
        if count <= MAX_USES and word.isalpha():
            near = [common.get(it) for it in (word, *_blurred(word))]
            right = [it for it in near if it and counts[it] >= MIN_RATIO * count]
            if slips := [it for it in right if _is_slip(word, it)]:
                found[word] = max(slips, key=counts.__getitem__)
    return found


def _blurred(word: str) -> Iterator[str]:
    yield _undoubled(word)
    if MIN_LETTERS <= len(word) <= 20:
        yield from (word[:at] + word[at + 1 :] for at in range(1, len(word)))


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _is_slip(word: str, right: str) -> bool:
    if _undoubled(word) == _undoubled(right):
        return len(word) > 3
    if min(len(word), len(right)) < MIN_LETTERS:
        return False
    changed = {
        letter for pair in zip(word, right, strict=False) if len({*pair}) > 1 for letter in pair
    }
    return len(word) != len(right) or sorted(word) == sorted(right) or changed <= set("aeiouy")
