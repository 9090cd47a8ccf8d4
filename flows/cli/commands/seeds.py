"""Check the aspects against the reviews before training, and suggest more seeds."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from absa_core.config import DEFAULT_RECIPE, RECIPES, Settings
from absa_core.readers.aspects import read_seeds
from absa_core.seeds.aspects_file import check_free, write_aspects
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_watched
from absa_pipeline.flows.cli.terminal import TerminalWatcher, plain
from absa_pipeline.tasks.watching import following, watched_by

_RARE = 5


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("reviews", nargs="+", metavar="REVIEWS", help="files, folders or patterns")
    add("--aspects", type=Path, required=True, metavar="FILE", help="the aspects.yaml to check")
    add("--out", type=Path, metavar="FILE", help="write the aspects with the suggestions added")
    add("--force", action="store_true", help="replace that file if it exists")
    add("--recipe", choices=list(RECIPES), default=DEFAULT_RECIPE, help="paper downloads nothing")
    add_reading_arguments(parser)


def run(args: Namespace) -> dict[str, Any]:
    seeds = read_seeds(args.aspects)
    if args.out:
        check_free(args.out, args.force)

    with watched_by(TerminalWatcher()):
        reviews = read_watched(args)
        with following("check") as progress:
            from absa_core.seeds.advice import advise

            advice = advise(reviews, seeds, Settings.of(args.recipe), progress)
    if args.out:
        write_aspects(advice.added_to(seeds), args.out)
    return {**asdict(advice), "out": args.out and str(args.out)}


def show(result: dict[str, Any], console: Console) -> None:
    counts = Column(f"in {result['reviews']:,} reviews", justify="right")
    table = Table("", "seed", counts, Column("", style="yellow"), box=None)
    for section in ("aspects", "sentiments"):
        for name, seeds in result[section].items():
            for number, seed in enumerate(seeds):
                cells = "" if number else name, seed["word"], f"{seed['reviews']:,}", _note(seed)
                table.add_row(*map(plain, cells))
    console.print(table)
    lines = [*_preview(result), "", "Worth adding, with the number of reviews that use each:"]
    for name, words in result["suggestions"].items():
        listed = ", ".join(f"{it['word']} ({it['reviews']:,})" for it in words)
        lines.append(f"  {name}: {listed or 'nothing found'}")
    if result["out"]:
        lines.append(f"Wrote {result['out']} with these added. Read it before training.")
    console.print(plain("\n".join(lines)), soft_wrap=True)


def _preview(result: dict[str, Any]) -> Iterator[str]:
    if result["found"]:
        yield f"\nOpinions in {result['sentences']:,} sentences, at a first look without training:"
    for name, found in result["found"].items():
        reasons = f" ({', '.join(found['reasons'])})" if found["reasons"] else ""
        yield f"  {name}: {found['opinions']:,}{reasons}"
    if result["unlisted"]:
        yield f"Complaints that fit no aspect: {', '.join(result['unlisted'])}"


def _note(seed: dict[str, Any]) -> str:
    if seed["did_you_mean"]:
        return f"did you mean {seed['did_you_mean']!r}?"
    if seed["pulls_toward"]:
        return f"pulls toward {seed['pulls_toward']}"
    return "not found" if not seed["reviews"] else "rare" if seed["reviews"] < _RARE else ""
