"""Mask e-mail addresses and phone numbers, keeping every length so that offsets hold."""

import hashlib
import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from absa_core.storage.cell_text import as_text
from absa_core.storage.schemas import OPINIONS

MASK = "*"

_EMAIL = re.compile(r"(?<![\w.%+-])[\w.%+-]+@[\w-]+(?:\.[\w-]+)+")
_NUMBER = re.compile(
    r"(?<![\d$£€¥₹])(?<!\d\.)(?:\+ ?)?\(?\d"
    r"(?:(?:\)[ .-]?|[ \xa0]?[-–][ \xa0]?|[ .\xa0]?\(|[ ./\xa0])?\d){6,}"
)
_NOT_A_PHONE = re.compile(
    r"(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{2,4})(?: \d\d?)?"  # a date, and its hour
    r"|(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d"
    r"|\d+\.\d+(?: ?[-–/] ?\d+\.\d+)?"
    r"|\d{1,3}(?:[ .\xa0]000)+"
    r"|\d*00 ?[-–] ?\d+000?(?<!-\d{4})|\d(?:[ /]\d)+"
)
_IDS = ("review_id", "duplicate_of")
_TYPED_BY_PEOPLE = ("source", "sentence", "target", "date_raw", "rating_raw")


def mask(text: str) -> str:
    text = _EMAIL.sub(lambda found: MASK * len(found[0]), text) if "@" in text else text
    return _NUMBER.sub(
        lambda found: MASK * len(found[0]) if _is_phone(found[0]) else found[0], text
    )


def _is_phone(number: str) -> bool:
    return re.fullmatch(r"\d{3}\.\d{4}", number) is not None or not _NOT_A_PHONE.fullmatch(number)


def redacted(opinions: pa.Table) -> pa.Table:
    """Mask the sentences, the spans taken from them, and the input's other columns."""
    for at, field in enumerate(opinions.schema):
        if field.name in _IDS:
            column = _changed(opinions.column(at), "@", _pseudonym)
        elif field.name in OPINIONS.names and field.name not in _TYPED_BY_PEOPLE:
            continue
        elif field.name in ("source", "date_raw", "rating_raw"):
            column = _changed(opinions.column(at), "@", mask)
        elif _may_hold_contacts(field):
            column = _changed(opinions.column(at), r"@|\pN(\PN{0,3}\pN){6}", mask)
        else:
            continue
        opinions = opinions.set_column(at, field.name, column)
    return _as_in_sentences(_as_in_sentences(opinions, "target"), "opinion")


def _may_hold_contacts(field: pa.Field) -> bool:
    if pa.types.is_integer(field.type) or pa.types.is_floating(field.type):
        return re.search("phone|mobile|tel\\b|contact|fax", field.name, re.IGNORECASE) is not None
    return not (
        pa.types.is_temporal(field.type)
        or pa.types.is_boolean(field.type)
        or pa.types.is_decimal(field.type)
    )


def _changed(column: pa.ChunkedArray, hint: str, change: Callable[[str], str]) -> pa.Array:
    """Apply `change` to the few values that match `hint`."""
    texts = as_text(column)
    chosen = pc.match_substring_regex(texts, hint).fill_null(False)
    changed = pa.array(map(change, texts.filter(chosen).to_pylist()), pa.string())
    return pc.replace_with_mask(texts, chosen, changed)


def _pseudonym(review_id: str) -> str:
    """Masked ids would all look alike, and reviews could no longer be told apart."""
    return "h" + hashlib.sha256(review_id.encode()).hexdigest()[:16]


def _as_in_sentences(opinions: pa.Table, span: str) -> pa.Table:
    """A target, or an opinion's words, may be a part of an address that only its sentence shows."""
    masked = pc.and_(pc.match_substring(opinions["sentence"], MASK), opinions[span].is_valid())
    masked = masked.fill_null(False).combine_chunks()
    rows = opinions.select(["sentence", "sentence_start", f"{span}_start", f"{span}_end"])
    words = [
        sentence[start - offset : end - offset]
        for sentence, offset, start, end in zip(
            *rows.filter(masked).to_pydict().values(), strict=True
        )
    ]
    column = pc.replace_with_mask(as_text(opinions[span]), masked, pa.array(words, pa.string()))
    return opinions.set_column(opinions.column_names.index(span), span, column)
