"""Find the words that someone quotes from a sentence."""

import re


def find_quoted(quoted: str, sentence: str) -> tuple[int, int] | None:
    """The first place where they stand as whole words, in any case; `(0, 0)` for no words."""
    if not (words := quoted.split()):
        return 0, 0
    # Only in a cased script: Chinese and Thai put no space between words.
    before, after = (
        edge if letter.lower() != letter.upper() else ""
        for edge, letter in ((r"(?<!\w)", words[0][0]), (r"(?!\w)", words[-1][-1]))
    )
    found = re.search(before + r"\s+".join(map(re.escape, words)) + after, sentence, re.IGNORECASE)
    return found.span() if found else None
