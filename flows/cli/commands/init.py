"""Write a starter aspects.yaml, from a template or from the opinions in the reviews."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console

from absa_core.config import DEFAULT_RECIPE, RECIPES, Settings
from absa_core.errors import InputError
from absa_core.seeds.aspects_file import TEMPLATES, check_free, template, write_aspects
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_watched
from absa_pipeline.flows.cli.terminal import TerminalWatcher, plain
from absa_pipeline.tasks.watching import following, watched_by


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("reviews", nargs="*", metavar="REVIEWS", help="files to propose aspects from")
    add("--template", choices=list(TEMPLATES), help="start from this template instead")
    add("--count", type=int, default=8, metavar="N", help="most aspects to propose (default: 8)")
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
    found = {}
    if args.template:
        seeds = template(args.template)
    else:
        with watched_by(TerminalWatcher()):
            reviews = read_watched(args)
            with following("propose") as progress:
                from absa_core.seeds.proposal import propose_aspects

                proposal = propose_aspects(reviews, args.count, Settings.of(args.recipe), progress)
            seeds, preview = proposal.seeds, proposal.space.preview
            if preview:
                with following("reasons"):
                    found = preview.findings(seeds.described())
    write_aspects(seeds, args.out)
    return {
        "out": str(args.out),
        "aspects": dict(seeds.aspects),
        "about": dict(seeds.about),
        "found": {name: asdict(it) for name, it in found.items() if name},
    }


def show(result: dict[str, Any], console: Console) -> None:
    lines = []
    for name, seeds in result["aspects"].items():
        lines.append(f"{name}: {', '.join(seeds)}")
        if name in result["found"] and (reasons := result["found"][name]["reasons"]):
            lines.append(f"    they say: {', '.join(reasons)}")
    lines.append(f"\nWrote {result['out']}. Edit it, then check it with `absa seeds`.")
    console.print(plain("\n".join(lines)), soft_wrap=True)
