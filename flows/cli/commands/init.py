"""Write a starter aspects.yaml, from a template or from the reviews' own clusters of words."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console

from absa_core.config import DEFAULT_RECIPE, RECIPES, Settings
from absa_core.errors import InputError
from absa_core.seeds.aspects_file import TEMPLATES, check_free, template, write_aspects
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_options
from absa_pipeline.flows.cli.terminal import plain


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("reviews", nargs="*", metavar="REVIEWS", help="files to propose aspects from")
    add("--template", choices=list(TEMPLATES), help="start from this template instead")
    add("--count", type=int, default=8, metavar="N", help="aspects to propose (default: 8)")
    add("--out", type=Path, default="aspects.yaml", metavar="FILE", help="default: %(default)s")
    add("--force", action="store_true", help="replace the file if it exists")
    add("--recipe", choices=list(RECIPES), default=DEFAULT_RECIPE, help="paper downloads nothing")
    add_reading_arguments(parser)


def run(args: Namespace) -> dict[str, Any]:
    if bool(args.reviews) == bool(args.template):
        raise InputError(
            "Give either REVIEWS, to propose aspects from them, or --template with one of "
            f"{', '.join(TEMPLATES)}."
        )
    check_free(args.out, args.force)
    if args.template:
        seeds = template(args.template)
    else:
        from absa_core.readers.reviews.api import read_reviews
        from absa_core.seeds.proposal import propose_aspects

        reviews = read_reviews(args.reviews, **asdict(read_options(args)))
        seeds = propose_aspects(reviews, args.count, Settings.of(args.recipe))
    write_aspects(seeds, args.out)
    return {"out": str(args.out), "aspects": dict(seeds.aspects)}


def show(result: dict[str, Any], console: Console) -> None:
    lines = [f"{name}: {', '.join(seeds)}" for name, seeds in result["aspects"].items()]
    lines.append(f"\nWrote {result['out']}. Edit it, then check it with `absa seeds`.")
    console.print(plain("\n".join(lines)), soft_wrap=True)
