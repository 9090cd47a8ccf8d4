"""A sentence as a reader should see it: without markup, not too long, its spans still in place."""

import html
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|tr|td|h[1-6]|hr|blockquote)|a|b|i|u|em|strong|span|font|img|small)"
    r"(?:\s+[\w-]+=[^<>]{0,400}|\s*/?)>",
    re.IGNORECASE,
)
# `html.unescape` alone would read the "&not" of "fish&nothing else" as a symbol.
_ENTITY = re.compile(r"&#?\w{1,8};")


def readable(sentence: str, offsets: Sequence[int], limit: int) -> tuple[str, list[int]]:
    """The text, cut to `limit` characters around the first offset, and where the offsets now are.

    Only the tags that format text are dropped: any other may be what the reviewer meant to write.
    """
    text, moved = sentence, [min(max(at, 0), len(sentence)) for at in offsets]
    if "<" in text or "&" in text:
        cuts = sorted({0, *moved, len(text)})
        pieces = [_plain(text[start:end]) for start, end in pairwise(cuts)]
        now_at = dict(zip(cuts, accumulate(map(len, pieces), initial=0), strict=True))
        text, moved = "".join(pieces), [now_at[at] for at in moved]
    if len(text) > limit:
        first = max(0, min((moved[0] if moved else 0) - limit // 2, len(text) - limit))
        before, after = "…" * (first > 0), "…" * (first + limit < len(text))
        text = before + text[first : first + limit] + after
        moved = [len(before) + min(max(at - first, 0), limit) for at in moved]
    return text, moved


def _plain(text: str) -> str:
    text = _TAG.sub(lambda tag: " " if tag[1] else "", text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
