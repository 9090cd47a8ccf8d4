"""Tokens with offsets into the untouched text.

A text is cut at its blanks, and our own pattern cuts each distinct chunk into pieces. The pieces
cover the text whole, so their lengths add up to offsets. Each distinct piece is read once:
lower-cased, cleared of markup, and its contraction opened.
"""

import html
import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.common.arrays import Ints, Ragged, bounds_of, ranges
from absa_core.text.rules import ANY_LANGUAGE, PLAIN_ENGLISH

_APOSTROPHE = r"(?:['’‘`´]|&(?:#0?39|#x27|#8217|apos|rsquo);)"
_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|td|h[1-6]|hr|blockquote"
_TAG_START = rf"</?(?i:{_BLOCK_TAGS}|a|b|i|u|em|strong|span|font|img|small)\b"
_TAG_WITH_BLANKS = re.compile(rf"{_TAG_START} (?:/|[\w-]+=[^<>\n]{{0,300}})?>")
_NEGATED = re.compile(
    r"(is|are|was|were|do|does|did|has|have|had|could|would|should|need|must|ca|wo|ai)"
    rf"(n{_APOSTROPHE}?t|{_APOSTROPHE}nt|(?<=ca)nnot)",
    re.IGNORECASE | re.ASCII,
)
_STEMS = {"ca": "can", "wo": "will", "ai": "is"}
_CLITIC = re.compile(rf"(.+?){_APOSTROPHE}(s|re|m|ll|d|ve)", re.IGNORECASE | re.ASCII)
_ELIDED = re.compile(
    rf"([^\W\d]{{1,6}}){_APOSTROPHE}([aeiouyhàâéèêëîïôœùû].*)", re.IGNORECASE | re.DOTALL
)
_STOPS = {"।": ".", "۔": ".", "؟": "?"}
_SCORE = re.compile(r"(\d{1,2}(?:[.,]\d)?)/(5|10)")
_BEFORE_A_DATE = re.compile(r"\b(?:on|since|until|till|from|by|before|after|last) $", re.IGNORECASE)
_AFTER_A_SHARE = re.compile(r" (?:of|full|empty)\b", re.IGNORECASE)
_BULLETS = frozenset("•●▪◦‣")
# In a shorter text, looking for repeated pieces costs more than reading them again.
_REPETITIVE_CHARS = 2000


@cache
def _piece_pattern(rules: int) -> re.Pattern[str]:
    marks = r"\u0300-\u036f"
    if rules == ANY_LANGUAGE:
        marks += "".join(
            c for c in map(chr, range(0x370, 0x1100)) if unicodedata.category(c)[0] == "M"
        )
    letters = rf"[\w{marks}]++"
    return re.compile(
        r" ?(?:"
        r"https?://[^\s<>]*[\w/]"
        r"|\d++(?:[.,:/]\d++)++"
        rf"|{letters}(?:{_APOSTROPHE}{letters}|\.(?:com|org|net|edu|gov|io|co\.uk)\b)*+"
        r"|[.!?…]++[\"'”’)\]]*+"
        rf"|{_TAG_START}[^<>\s]{{0,400}}>"
        r"|&#?\w{1,8};"
        r"|[^\S ]++[-*•]?"
        r"|[^ ])| "
    )


class Mark(IntEnum):
    """What the sentence splitter needs to know of a token beside its word, as bits."""

    CAPITAL = 1
    NEW_LINE = 2
    NEW_BLOCK = 4
    SCORE = 8
    HYPHEN = 16


@dataclass(frozen=True, slots=True)
class Tokens:
    """Token `i` is the word `words[ids[i]]`, read from `text[starts[i]:ends[i]]`."""

    words: list[str]
    ids: Ints
    starts: Ints
    ends: Ints
    marks: Ints


class _Piece(NamedTuple):
    length: int
    marks: int
    tokens: tuple[tuple[str, int, int], ...]


def tokenize(text: str, rules: int = PLAIN_ENGLISH) -> Tokens:
    """Under later rules accents stay, a bullet starts a block, and a fraction may be no score."""
    closed = _TAG_WITH_BLANKS.sub(lambda tag: tag[0].replace(" ", "/"), text)
    distinct, order = _pieces(closed, _piece_pattern(rules))
    numbers: dict[str, int] = {}
    parts: list[int] = []
    facts: list[int] = []
    for piece in distinct:
        length, mark, found = _read(piece, rules)
        facts += length, mark, len(parts) // 3, len(found)
        for word, start, end in found:
            parts += numbers.setdefault(word, len(numbers)), start, end
    lengths, marks, firsts, counts = np.array(facts, np.int64).reshape(-1, 4).T.take(order, 1)
    places = ranges(firsts, firsts + counts)
    ids, starts, ends = np.array(parts, np.int32).reshape(-1, 3).T.take(places, 1)
    offsets = (bounds_of(lengths)[:-1] - 1).repeat(counts)
    # A piece with no token, such as a tag, hands its marks on to the next token.
    token_marks, (marked,) = np.zeros(len(ids) + 1, np.int64), marks.nonzero()
    np.bitwise_or.at(token_marks, bounds_of(counts)[marked], marks[marked])
    tokens = Tokens(list(numbers), ids, offsets + starts, offsets + ends, token_marks[:-1])
    if rules > PLAIN_ENGLISH and "/" in closed:
        _keep_fractions(tokens, text)
    return tokens


def _keep_fractions(tokens: Tokens, text: str) -> None:
    """Undo the reading as a score of "on 3/10" and "4/5 of us", in place."""
    for at in np.flatnonzero(tokens.marks & int(Mark.SCORE)).tolist():
        start, end = tokens.starts[at], tokens.ends[at]
        before = _BEFORE_A_DATE.search(text, max(start - 8, 0), start)
        if before or _AFTER_A_SHARE.match(text, end):
            if text[start:end] not in tokens.words:
                tokens.words.append(text[start:end])
            tokens.ids[at] = tokens.words.index(text[start:end])
            tokens.marks[at] &= ~int(Mark.SCORE)


def _pieces(text: str, pattern: re.Pattern[str]) -> tuple[list[str], Ints]:
    """Return the pieces of a blank followed by the text, and their order in it."""
    if len(text) < _REPETITIVE_CHARS:
        every = pattern.findall(" " + text)
        return every, np.arange(len(every))
    chunks = pc.split_pattern(pa.array([text], pa.large_string()), " ").values.dictionary_encode()
    found = pa.array(pattern.findall(" " + " ".join(chunks.dictionary.to_pylist())))
    firsts = np.flatnonzero(pc.starts_with(found, " ").to_numpy(zero_copy_only=False))
    pieces = found.dictionary_encode()
    by_chunk = Ragged(pieces.indices.to_numpy(), np.append(firsts, len(found)))
    return pieces.dictionary.to_pylist(), by_chunk.take(chunks.indices.to_numpy()).values


def words_of(text: str, rules: int = PLAIN_ENGLISH) -> tuple[str, ...]:
    tokens = tokenize(text, rules)
    return tuple(tokens.words[number] for number in tokens.ids)


@lru_cache(maxsize=100_000)
def _read(piece: str, rules: int) -> _Piece:
    body = piece.removeprefix(" ")
    start = len(piece) - len(body)
    if not body or body[0].isspace():
        lines = len(f".{body}.".splitlines()) - 1
        block = lines > 1 or (lines == 1 and not body.isspace())
        return _Piece(len(piece), int(Mark.NEW_BLOCK if block else Mark.NEW_LINE * lines), ())
    if body.startswith("<") and len(body) > 1:
        block = re.match(rf"</?(?:{_BLOCK_TAGS})\b", body, re.IGNORECASE) is not None
        return _Piece(len(piece), int(Mark.NEW_BLOCK * block), ())
    if rules > PLAIN_ENGLISH and body in _BULLETS:
        return _Piece(len(piece), int(Mark.NEW_BLOCK), ())
    if piece == "-":
        # Dropped inside a compound, so that "stir-fry" and "stir fry" are the same words.
        return _Piece(1, int(Mark.HYPHEN), ())
    marks = Mark.CAPITAL * body[0].isupper()
    if body.isascii() and body.isalpha() and body[-1] not in "tT":
        return _Piece(len(piece), marks, ((body.lower(), start, len(piece)),))
    if verdict := _verdict(body):
        return _Piece(len(piece), int(marks | Mark.SCORE), ((verdict, start, len(piece)),))
    # Without its apostrophe, "dont" may be French.
    if (match := _NEGATED.fullmatch(body)) and (rules < ANY_LANGUAGE or not body.isalpha()):
        words = _STEMS.get(match[1].lower(), match[1].lower()), "not"
    elif match := _CLITIC.fullmatch(body):
        words = _normal(match[1], rules), f"'{match[2].lower()}"
    elif rules == ANY_LANGUAGE and (match := _ELIDED.fullmatch(body)):
        middle = start + match.start(2)
        article, word = f"{match[1].lower()}'", _normal(match[2], rules)
        return _Piece(
            len(piece), int(marks), ((article, start, middle), (word, middle, len(piece)))
        )
    else:
        word = _normal(body, rules)
        return _Piece(len(piece), int(marks), ((word, start, len(piece)),) if word else ())
    middle = start + match.end(1)
    tokens = (words[0], start, middle), (words[1], middle, len(piece))
    return _Piece(len(piece), int(marks), tuple(token for token in tokens if token[0]))


def _verdict(body: str) -> str | None:
    """Put a typed score such as 4/5 into a word that every model knows."""
    if not (match := _SCORE.fullmatch(body)):
        return None
    share = float(match[1].replace(",", ".")) / int(match[2])
    if share > 1:
        return None
    return "excellent" if share >= 0.7 else "average" if share >= 0.5 else "terrible"


def _normal(body: str, rules: int) -> str:
    if body[:1] in ".!?…":
        if "?" in body or "!" in body:
            return "?" if "?" in body else "!"
        return "..." if body.startswith(("..", "…")) else "."
    # Invisible characters go. Under rules 1 so do accents, and "crème" is "creme".
    form: Literal["NFKC", "NFKD"] = "NFKC" if rules > PLAIN_ENGLISH else "NFKD"
    letters = unicodedata.normalize(form, html.unescape(body).replace("’", "'")).lower()
    if rules == ANY_LANGUAGE:
        # Marks are vowels in many scripts. Lower-casing "İ" leaves one that no word has.
        kept = (c for c in letters if unicodedata.category(c) not in ("Cf", "Cc", "Zs"))
        return _STOPS.get(body) or "".join(kept).replace("i\u0307", "i").replace("\ufe0f", "")
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf", "Cc", "Zs"))
