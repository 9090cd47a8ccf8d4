"""The primer: model-written, model-labelled reviews. README.md in this folder has its format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from absa_core.records import Aspect
from absa_core.teaching.table import UNLISTED, Row, label_table, opinion_row
from absa_core.text.corpus import Corpus
from absa_core.text.rules import TextRules
from absa_core.text.sentences import split

_HEADER = re.compile(r"# ([^:]+): ([^|]+) \| (.+)")
_MARK = re.compile(r"([\[{])([^][{}]+)[]}](\d(?:,\d)*)")
_SIGNS = {"+": "positive", "-": "negative", "0": "neutral"}
_NO_SPAN = 0, 0


@dataclass(frozen=True, slots=True)
class Domain:
    name: str
    aspects: tuple[Aspect, ...]
    labels: pa.Table


def read_primer(folder: str = "*") -> list[Domain]:
    """`folder` is a pattern, such as a language's code."""
    return [_domain(path) for path in sorted(Path(__file__).parent.glob(f"{folder}/*.txt"))]


def primer_corpus(rules: TextRules) -> Corpus:
    """The primer's sentences in a model's languages."""
    domains = [domain for code in rules.languages for domain in read_primer(code)]
    texts = [text for it in domains for text in it.labels["sentence"].unique().to_pylist()]
    return split(texts, rules=rules.version)


def _domain(path: Path) -> Domain:
    aspects = []
    rows: list[Row] = []
    for line in filter(None, map(str.strip, path.read_text(encoding="utf-8").splitlines())):
        if header := _HEADER.fullmatch(line):
            aspects.append(Aspect(header[1], tuple(header[2].split(", ")), header[3]))
        else:
            rows += _rows(line)
    return Domain(path.stem, tuple(aspects), label_table(rows))


def _rows(line: str) -> Iterator[Row]:
    marked, opinions = map(str.strip, line.split("||"))
    text, at = "", 0
    spans: dict[tuple[str, str], tuple[int, int]] = {}
    for mark in _MARK.finditer(marked):
        text += marked[at : mark.start()] + mark[2]
        at = mark.end()
        spans |= {(mark[1], n): (len(text) - len(mark[2]), len(text)) for n in mark[3].split(",")}
    text += marked[at:]
    if not opinions:
        yield opinion_row(text, UNLISTED, None, _NO_SPAN, _NO_SPAN, confidence=0)
    for opinion in filter(None, opinions.split(";")):
        number, *name, sign = opinion.split()
        aspect = UNLISTED if name in (["other"], ["overall"]) else " ".join(name)
        target = spans.get(("[", number), _NO_SPAN)
        yield opinion_row(text, aspect, _SIGNS[sign], target, spans["{", number])
