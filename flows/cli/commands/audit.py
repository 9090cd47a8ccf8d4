"""Draw sentences to check, as a web page or a spreadsheet, or keep checked ones as corrections.

The `measure` part is random, for `absa evaluate` and the promotion gate. Its `teach`
part is what the model would learn most from, for `absa learn`.
"""

import shlex
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from absa_core.errors import InputError
from absa_pipeline.flows.cli.terminal import plain
from absa_pipeline.tasks.tracking.addresses import is_registered, parse_address
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME, Workspace

if TYPE_CHECKING:
    from absa_core.audit.corrections import Corrections


def configure(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("opinions", nargs="?", type=Path, metavar="OPINIONS", help="what `absa analyze` wrote")
    either("--keep", type=Path, metavar="SHEET", help="keep a filled-in sheet in the workspace")
    add = parser.add_argument
    add("--name", default=DEFAULT_MODEL_NAME, help="the model's name (default: %(default)s)")
    add("--out", type=Path, default="audit.xlsx", metavar="FILE", help=".html, .xlsx or .csv")
    add("--blind", action="store_true", help="on the page, hide the model's answers to measure")
    add("--measure", type=int, default=200, metavar="N", help="random sentences (default: 200)")
    add("--teach", type=int, default=200, metavar="N", help="telling sentences (default: 200)")
    add("--seed", type=int, default=0, metavar="N", help="of the random draw (default: 0)")


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.audit.corrections import Corrections

    corrections = Corrections(Workspace.open(args.workspace).corrections(args.name))
    return _keep(args.keep, corrections) if args.keep else _draw(args, corrections)


def _draw(args: Namespace, corrections: "Corrections") -> dict[str, Any]:
    from absa_core.audit.drawing import draw_audit
    from absa_core.audit.page import PAGE_SUFFIXES, saved_name, write_page
    from absa_core.audit.sheet import SHEET_SUFFIXES, check_sheet_path, write_sheet
    from absa_core.report.source import as_opinions
    from absa_core.storage.schemas import read_provenance

    check_sheet_path(args.out, (*PAGE_SUFFIXES, *SHEET_SUFFIXES))
    is_page = args.out.suffix.lower() in PAGE_SUFFIXES
    if args.blind and not is_page:
        raise InputError("--blind is for a page: end --out in .html. In a sheet, hide two columns.")
    opinions = as_opinions(args.opinions)
    sheet = draw_audit(
        opinions, measure=args.measure, teach=args.teach, seed=args.seed, checked=corrections.read()
    )
    found = sorted(opinions["aspect"].unique().drop_null().to_pylist())
    provenance = read_provenance(opinions.schema)
    aspects = provenance.get("aspects", found)
    if is_page:
        write_page(sheet, opinions, aspects, args.out, blind=args.blind)
    else:
        write_sheet(sheet, aspects, args.out)
    drawn = Counter(sheet.drop_duplicates("text")["part"])
    places = {"out": str(args.out), "saves": saved_name(args.out) if is_page else None}
    counts = {"measure": drawn["measure"], "teach": drawn["teach"]}
    return places | counts | {"model": provenance.get("model")}


def _keep(sheet: Path, corrections: "Corrections") -> dict[str, Any]:
    from absa_core.audit.sheet import read_sheet

    corrections.keep(read_sheet(sheet))
    kept = Counter(sentence.part for sentence in corrections.read().values())
    return {"kept_in": str(corrections.folder), "measure": kept["measure"], "teach": kept["teach"]}


def show(result: dict[str, Any], console: Console) -> None:
    from absa_core.audit.sheet import INSTRUCTIONS

    parts = f"{result['measure']} sentences to measure with and {result['teach']} to teach with"
    if "kept_in" in result:
        lines = [f"{result['kept_in']} now holds {parts}."]
    else:
        checked = shlex.quote(result["saves"] or result["out"])
        model, name = "MODEL", "NAME"
        if is_registered(result["model"] or ""):
            model, name = result["model"], parse_address(result["model"])[0]
        on_page = ["Open it in a browser, check the sentences, and press S to save."]
        lines = [
            f"Wrote {result['out']}: {parts}.",
            *(on_page if result["saves"] else INSTRUCTIONS),
            "Then, to measure the model, or to teach it and see what that gained:",
            f"  absa evaluate {checked} --model {shlex.quote(model)}",
            f"  absa learn {checked} --name {shlex.quote(name)}",
        ]
    console.print(plain("\n".join(lines)), soft_wrap=True)
