"""A review's text: joined from several columns, and checked for garbling."""

import json
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from absa_core.readers.cells import has_text

_GAP = "\n\n"
_NO_ANSWER = (
    r"^[\s\pP]*(no (answer|comment|con|negative|positive|pro|response)s?|n/?a|nil|none|nothing)?"
    r"[\s\pP]*$"
)
# What the first byte of a UTF-8 character looks like in a one-byte encoding, and then another.
_MAYBE_GARBLED = r"[ÂÃÄÅÎÐÑØÙâãäåæçèéïð√‚][^\x00-\x7f]|\x{fffd}"


def answered(cells: pa.Array) -> pa.Array:
    """Null in the place of what a form or a respondent puts for no answer."""
    return pc.if_else(pc.match_substring_regex(cells, _NO_ANSWER, ignore_case=True), None, cells)


def join(parts: list[pa.Array]) -> pa.Array:
    """The parts that have text, with a blank line between them; the last part if none has."""
    text = parts[-1]
    for part in reversed(parts[:-1]):
        both = pc.binary_join_element_wise(part, text, _GAP)
        text = pc.if_else(has_text(part), pc.if_else(has_text(text), both, part), text)
    return text


def field_starts(parts: Mapping[str, pa.Array]) -> pa.Array:
    """For each row, where each part starts in the joined text. An empty one takes no room."""
    start = pa.repeat(0, len(next(iter(parts.values()))))
    entries = []
    for name, part in parts.items():
        entries.append(pc.binary_join_element_wise(json.dumps(name), start.cast(pa.string()), ": "))
        taken = pc.if_else(has_text(part), pc.add(pc.utf8_length(part), len(_GAP)), 0)
        start = pc.add(start, taken)
    return pc.binary_join_element_wise("{", pc.binary_join_element_wise(*entries, ", "), "}", "")


def garbled(texts: pa.Array) -> pa.Array:
    """An excerpt of each text that was decoded wrongly at some time, as `cafÃ©` was."""
    suspects = texts.filter(pc.invert(pc.string_is_ascii(texts)))
    suspects = suspects.filter(pc.match_substring_regex(suspects, _MAYBE_GARBLED))
    if not len(suspects):
        return suspects
    from ftfy.badness import BADNESS_RE

    excerpts = []
    for text in suspects.to_pylist():
        at = found.start() if (found := BADNESS_RE.search(text)) else text.find("\ufffd")
        if at >= 0:
            excerpts.append(text[max(at - 12, 0) : at + 12])
    return pa.array(excerpts, pa.string())
