"""Teach the model a checked audit, and see what got better.

It keeps the checked sentences, repeats the champion's training with them, puts the new model
through the gate, scores the reviews again and draws the report.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from rich.console import Console

from absa_core.errors import InputError
from absa_pipeline.flows.cli.commands import _flags, _scores, _showing
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME, Workspace, check_name
from absa_pipeline.tasks.workspace.trainings import Output, recall_output


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("checked", type=Path, metavar="CHECKED", help="what the audit page saved, or a sheet")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--name", default=DEFAULT_MODEL_NAME, help="the model's name (default: %(default)s)")
    either("--project", default="", metavar="FILE", help="train and score as this absa.yaml says")
    _flags.add_dask(parser)
    add = parser.add_argument_group("the output, where the model has no project").add_argument
    add("--out", metavar="DIR", help=f"default: that of `absa run`, or else {Output().folder}")
    add("--by", metavar="COLUMN", help="compare the values of this column in the report")
    add("--redact", action="store_true", help="mask e-mail addresses and phone numbers")


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.audit.sheet import read_sheet
    from absa_pipeline.flows.project import read_project
    from absa_pipeline.flows.servers.session import session

    checked = read_sheet(args.checked)
    name = read_project(args.project).name if args.project else check_name(args.name)
    last = recall_output(Workspace.open(args.workspace, existing=True), name)
    output = Output(args.out or last.folder, args.by or last.by, last.title)
    if (out := Path(output.folder).expanduser()).is_file():
        raise InputError(f"{out} is a file. Give --out a folder, for the opinions and the report.")
    with session(args.workspace):
        from absa_pipeline.flows.learn import learn

        same = {it: getattr(args, it) for it in ("project", "redact", "dask")}
        return learn(checked, name, output=output, **same)


def show(result: dict[str, Any], console: Console) -> None:
    trained, kept = result["train"], result["kept"]
    if result["change"]:
        _scores.print_change(console, result["change"])
    else:
        _scores.print_evaluation(console, trained)
    if trained["uri"] == result["before"]:
        outcome = f"{trained['uri']} had learnt these sentences already"
    elif trained["uri"] == result["scored_by"]:
        outcome = f"{trained['uri']} is the champion, in place of {result['before']}"
    else:
        outcome = f"{result['scored_by']} stays the champion, and {trained['uri']} is not used"
    refused = trained["promote_with"]
    facts = {
        "Kept": f"{kept['teach']} sentences that teach, and {kept['measure']} that measure",
        "Measured": trained["measured_on"],
        "Model": outcome,
        "Gate": refused and f"{trained['decision']}. {trained['reason']}",
        "To promote": refused,
        "Opinions": result["opinions"],
        "Report": result["report"],
    }
    _showing.print_facts(console, facts)
