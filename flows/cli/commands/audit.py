"""Draw a spreadsheet of sentences to check, or keep a filled-in one as corrections.

The sheet's `measure` part is random, for `absa evaluate` and the promotion gate. Its `teach`
part is what the model is unsure of, for `absa train --labels`.
"""

import shlex
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from absa_pipeline.flows.cli.terminal import plain
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME, Workspace

if TYPE_CHECKING:
    from absa_core.audit.corrections import Corrections


def configure(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("opinions", nargs="?", type=Path, metavar="OPINIONS", help="what `absa analyze` wrote")
    either("--keep", type=Path, metavar="SHEET", help="keep a filled-in sheet in the workspace")
    add = parser.add_argument
    add("--name", default=DEFAULT_MODEL_NAME, help="the model's name (default: %(default)s)")
    add("--out", type=Path, default="audit.xlsx", metavar="FILE", help=".xlsx or .csv")
    add("--measure", type=int, default=200, metavar="N", help="random sentences (default: 200)")
    add("--teach", type=int, default=200, metavar="N", help="uncertain sentences (default: 200)")
    add("--seed", type=int, default=0, metavar="N", help="of the random draw (default: 0)")


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.audit.corrections import Corrections

    corrections = Corrections(Workspace.open(args.workspace).corrections(args.name))
    return _keep(args.keep, corrections) if args.keep else _draw(args, corrections)


def _draw(args: Namespace, corrections: "Corrections") -> dict[str, Any]:
    from absa_core.audit.drawing import draw_audit
    from absa_core.audit.sheet import check_sheet_path, write_sheet
    from absa_core.report.source import as_opinions
    from absa_core.storage.schemas import read_provenance

    check_sheet_path(args.out)
    opinions = as_opinions(args.opinions)
    sheet = draw_audit(
        opinions, measure=args.measure, teach=args.teach, seed=args.seed, checked=corrections.read()
    )
    found = sorted(opinions["aspect"].unique().drop_null().to_pylist())
    write_sheet(sheet, read_provenance(opinions.schema).get("aspects", found), args.out)
    drawn = Counter(sheet.drop_duplicates("text")["part"])
    return {"out": str(args.out), "measure": drawn["measure"], "teach": drawn["teach"]}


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
        sheet = shlex.quote(result["out"])
        lines = [
            f"Wrote {result['out']}: {parts}.",
            *INSTRUCTIONS,
            "Then:",
            f"  absa evaluate {sheet} --model MODEL",
            f"  absa train REVIEWS --aspects FILE --labels {sheet}",
            f"  absa audit --keep {sheet} --name NAME",
        ]
    console.print(plain("\n".join(lines)), soft_wrap=True)
