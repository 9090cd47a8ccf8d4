"""The spellings of which an English word may be a slip."""

from collections.abc import Iterator

_VOWELS = "aeiou"
_MIN_LETTERS, _MAX_LETTERS = 6, 20


def respellings(word: str) -> Iterator[str]:
    """Two letters swapped, one doubled or not, a vowel dropped or added, or "s" written for "c".

    A changed vowel or ending too often makes another word: "bisque", "basque"; "pricey", "price".
    """
    if not (_MIN_LETTERS <= len(word) <= _MAX_LETTERS and word.isascii() and word.isalpha()):
        return
    for at in range(1, len(word) - 1):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield before + after[0] + letter + after[1:]
        yield before + 2 * letter + after
        yield from (before + vowel + letter + after for vowel in _VOWELS)
        if letter in _VOWELS or letter == after[0]:
            yield before + after
        if letter == "s":
            yield before + "c" + after
