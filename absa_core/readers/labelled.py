"""Labelled files."""

import json
from pathlib import Path
from xml.etree import ElementTree

from absa_core.records import Label, LabelledSet, LabelledText


def read_labelled(path: str | Path) -> LabelledSet:
    path = Path(path)
    texts = []
    if path.suffix == ".xml":
        for s in ElementTree.parse(path).iter("sentence"):
            labels = tuple(
                Label(None, t.get("polarity"), int(t.attrib["from"]), int(t.attrib["to"]))
                for t in s.iter("aspectTerm")
                if t.get("polarity") != "conflict"
            )
            texts.append(LabelledText(s.findtext("text") or "", labels))
        return LabelledSet("targets", tuple(texts))
    lines = path.read_text(encoding="utf-8").strip().split("\n")
    if path.suffix == ".raw":
        for text, target, polarity in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
            start, sentiment = text.index("$T$"), ("neutral", "positive", "negative")[int(polarity)]
            label = Label(None, sentiment, start, start + len(target))
            texts.append(LabelledText(text.replace("$T$", target), (label,)))
        return LabelledSet("targets", tuple(texts))
    rows = [json.loads(line) for line in lines]
    for row in rows:
        labels = tuple(
            Label(o.get("aspect"), o.get("sentiment"), o.get("start"), o.get("end"))
            for o in row.get("opinions", [row])
        )
        texts.append(LabelledText(row["text"], labels))
    if "opinions" in rows[0]:
        return LabelledSet("opinions", tuple(texts))
    return LabelledSet("targets" if "start" in rows[0] else "sentences", tuple(texts))
