"""aspects.yaml: the aspects, with their seed words and descriptions."""

import difflib
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.yaml_text import read_yaml
from absa_core.records import SENTIMENTS, Seeds

DEFAULT_SENTIMENTS = {
    "positive": ("good", "great", "nice", "excellent", "perfect"),
    "negative": ("bad", "terrible", "horrible", "disappointed", "awful"),
}

_EXAMPLE = """
  aspects:
    food: [pizza, taste]
    speed:
      about: how long it takes to be served
      seeds: [wait, slow]"""


def read_seeds(source: str | Path | Mapping[str, Any] | Seeds) -> Seeds:
    """Read and check aspects.yaml, or a dict of the same shape."""
    if isinstance(source, Seeds):
        return source
    if not isinstance(source, str | PathLike):
        return _seeds(source, "The aspects")
    return _seeds(read_yaml(source), str(source))


def _seeds(document: object, where: str) -> Seeds:
    if not isinstance(document, Mapping) or not document:
        raise InputError(f"{where}: there is no `aspects:` section. Write it like this:{_EXAMPLE}")
    sections = _by_name(document, where, "section")
    for name in sections:
        if name not in ("aspects", "sentiments"):
            close = difflib.get_close_matches(name, ("aspects", "sentiments"), 1)
            remedy = f"Did you mean {close[0]!r}?" if close else "Indent it if it is an aspect."
            raise InputError(
                f"{where}: {name!r} is neither `aspects` nor `sentiments`. {remedy} "
                f"The file looks like this:{_EXAMPLE}"
            )
    aspects, about = {}, {}
    for name, entry in _entries(sections.get("aspects"), where, "aspect").items():
        aspects[name], about[name] = _aspect(entry, f"{where}: the aspect {name!r}")
    if not aspects:
        raise InputError(f"{where}: no aspect is named. Write them like this:{_EXAMPLE}")
    if len(aspects) > limits.MAX_ASPECTS:
        raise InputError(
            f"{where}: there are {len(aspects):,} aspects, over the limit of {limits.MAX_ASPECTS}. "
            "Merge those that are alike."
        )
    _refuse_shared({name: (name, *seeds) for name, seeds in aspects.items()}, where)
    given = _entries(sections.get("sentiments"), where, "sentiment")
    sentiments = _sentiments(
        {name: _words(it, f"{where}: the sentiment {name!r}") for name, it in given.items()}, where
    )
    opinion_words = {seed for seeds in sentiments.values() for seed in seeds}
    for name, seeds in aspects.items():
        if both := [seed for seed in seeds if seed in opinion_words]:
            warnings.warn(
                f"{where}: {both[0]!r} is a seed of the aspect {name!r} and of a sentiment, so it "
                "will pull all such opinions to that aspect. Prefer words that name things.",
                stacklevel=3,
            )
    # The name is a seed anyway.
    aspects = {name: tuple(it for it in seeds if it != name) for name, seeds in aspects.items()}
    return Seeds(aspects, sentiments, {name: text for name, text in about.items() if text})


def _aspect(entry: object, owner: str) -> tuple[tuple[str, ...], str]:
    """The seeds and the description, from a list of seeds or from `seeds:` and `about:`."""
    if not isinstance(entry, Mapping):
        return _words(entry, owner), ""
    parts = _by_name(entry, owner, "key")
    if unknown := [key for key in parts if key not in ("about", "seeds")]:
        raise InputError(
            f"{owner} has {unknown[0]!r} under it, where a flat list of words should be, or "
            f"`about:` with a sentence and `seeds:` with such a list. For example:{_EXAMPLE}"
        )
    about = parts.get("about") or ""
    if not isinstance(about, str) or len(about) > limits.MAX_ABOUT_CHARS:
        raise InputError(
            f"{owner}: `about:` must be a sentence of at most {limits.MAX_ABOUT_CHARS} characters. "
            "Shorten it, and put quotes round it if it holds a colon or a bracket."
        )
    return _words(parts.get("seeds"), owner), " ".join(about.split())


def _sentiments(given: dict[str, tuple[str, ...]], where: str) -> dict[str, tuple[str, ...]]:
    for name in given:
        if name not in SENTIMENTS:
            raise InputError(
                f"{where}: there is no sentiment {name!r}. Use {', '.join(SENTIMENTS)}."
            )
    _refuse_shared(given, where)
    taken = {seed for seeds in given.values() for seed in seeds}
    sentiments = {}
    for name in SENTIMENTS:
        defaults = tuple(seed for seed in DEFAULT_SENTIMENTS.get(name, ()) if seed not in taken)
        if seeds := given.get(name) or defaults:
            sentiments[name] = seeds
        elif name in DEFAULT_SENTIMENTS:
            raise InputError(f"{where}: the sentiment {name!r} has no seed. Give it a few words.")
    return sentiments


def _entries(section: object, where: str, kind: str) -> dict[str, object]:
    """Names with what follows, from a mapping, or from a list of names or of such mappings."""
    pairs: list[tuple[object, object]] = []
    for item in section if isinstance(section, list | tuple) else [section] if section else []:
        if isinstance(item, Mapping):
            pairs += item.items()
        elif isinstance(section, list | tuple) and isinstance(item, str):
            pairs.append((item, None))
        else:
            raise InputError(
                f"{where}: under `{kind}s:` each line must be a name, a colon and a space, and "
                f"seed words, not {item!r:.60}. For example:{_EXAMPLE}"
            )
    return _by_name(pairs, where, kind)


def _by_name(
    pairs: Mapping[Any, object] | Iterable[tuple[object, object]], where: str, kind: str
) -> dict[str, object]:
    named: dict[str, object] = {}
    for key, value in pairs.items() if isinstance(pairs, Mapping) else pairs:
        name = _word(key, f"{where}: the list of {kind}s")
        if not name:
            raise InputError(f"{where}: one {kind} has no name. Name it, or remove it.")
        if name in named:
            raise InputError(f"{where}: the {kind} {name!r} is named twice. Merge the two.")
        named[name] = value
    return named


def _words(seeds: object, owner: str) -> tuple[str, ...]:
    if isinstance(seeds, set | frozenset):
        seeds = sorted(seeds, key=str)
    items = seeds if isinstance(seeds, list | tuple) else [seeds]
    if len(items) <= limits.MAX_SEEDS:
        # `food: pizza, pasta` is one string to YAML.
        items = [
            part
            for item in items
            for part in (re.split(r"[,;，](?!\d)", item) if isinstance(item, str) else [item])
        ]
    if len(items) > limits.MAX_SEEDS:
        raise InputError(
            f"{owner} has {len(items):,} seeds, over the limit of {limits.MAX_SEEDS}. A handful "
            "of typical words is enough."
        )
    return tuple(dict.fromkeys(filter(None, (_word(item, owner) for item in items))))


def _word(value: object, owner: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(
            f"{owner} has a {type(value).__name__} where a word should be. Give a flat list of "
            "words, and put quotes round any that holds a colon or a bracket."
        )
    if len(str(value)) > limits.MAX_SEED_CHARS:
        raise InputError(
            f"{owner} has {str(value)[:40]!r}..., which is longer than the limit of "
            f"{limits.MAX_SEED_CHARS} characters. Put commas between the words."
        )
    visible = "".join(c for c in str(value) if c.isspace() or c.isprintable())
    # Word processors turn quotes curly, and YAML then keeps them as part of the word.
    return " ".join(unicodedata.normalize("NFC", visible).lower().split()).strip("“”‘’„ ")


def _refuse_shared(groups: Mapping[str, tuple[str, ...]], where: str) -> None:
    owners: dict[str, str] = {}
    for name, seeds in groups.items():
        for seed in seeds:
            if owners.setdefault(seed, name) != name:
                raise InputError(
                    f"{where}: the seed {seed!r} is under both {owners[seed]!r} and {name!r}. "
                    "Keep it under one of them; an aspect's name counts as its seed."
                )
