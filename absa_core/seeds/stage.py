"""The stage that finds aspects for reviews whose owner has named none."""

import re
from dataclasses import replace
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import Settings
from absa_core.errors import InputError
from absa_core.records import Seeds
from absa_core.seeds.aspects_file import TEMPLATES, template, write_aspects

PROPOSAL_FILE = "aspects.yaml"
_ASPECTS = 8
_MIN_MENTIONS = 3
_SAMPLED_REVIEWS = 2000


def propose(job: Job, reviews: Path, settings: Settings) -> Report:
    """Propose aspects as `absa init` does. Where that cannot be done, take the nearest template."""
    import pyarrow.parquet as pq

    from absa_core.seeds.proposal import propose_aspects

    table = pq.read_table(reviews)
    try:
        seeds = propose_aspects(table, _ASPECTS, settings, job.progress).seeds
        origin = "were proposed from the reviews"
    except InputError as error:
        cause = str(error).partition(". ")[0].rstrip(".")
        texts = table["text"].drop_null()[:_SAMPLED_REVIEWS].to_pylist()
        name, seeds = nearest_template(texts)
        if len(seeds.aspects) < 2:
            raise InputError(
                f"No aspects could be proposed. {cause}. Name yours with --aspects, or give "
                f"--template with one of {', '.join(TEMPLATES)}."
            ) from error
        origin = f"come from the nearest template, `{name}`, as none could be proposed ({cause})"
    write_aspects(seeds, job.out / PROPOSAL_FILE)
    names = ", ".join(seeds.aspects)
    return Report(
        warnings=[f"No aspects were given, so these {origin}: {names}. They are a draft."]
    )


def nearest_template(texts: list[str]) -> tuple[str, Seeds]:
    """The template whose seeds the texts use most, without the aspects that they hardly name."""

    def mentions(words: tuple[str, ...]) -> int:
        any_of = re.compile(rf"\b({'|'.join(map(re.escape, words))})(e?s)?\b", re.IGNORECASE)
        return sum(bool(any_of.search(text)) for text in texts)

    counts = {
        name: {aspect: mentions((aspect, *it)) for aspect, it in template(name).aspects.items()}
        for name in TEMPLATES
    }
    nearest = max(counts, key=lambda name: sum(counts[name].values()))
    seeds = template(nearest)
    named = {a: words for a, words in seeds.aspects.items() if counts[nearest][a] >= _MIN_MENTIONS}
    about = {aspect: text for aspect, text in seeds.about.items() if aspect in named}
    return nearest, replace(seeds, aspects=named, about=about)
