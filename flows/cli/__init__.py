"""The `absa` command. Every public module of `commands` is one subcommand.

A command module has a docstring (its help), `configure(parser)`, `run(args) -> dict` (the
`--json` object) and, optionally, `show(result, console)` for people.
"""

import argparse
import atexit
import gc
import io
import json
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

from rich.console import Console

from absa_core.errors import InputError
from absa_pipeline.flows.cli import commands
from absa_pipeline.flows.cli.terminal import say, shown_warnings
from absa_pipeline.tasks.failures import explain
from absa_pipeline.tasks.workspace.layout import default_root

EXIT_SYSTEM, EXIT_MISTAKE, EXIT_INTERRUPTED = 1, 2, 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="absa",
        description="Aspect-based opinions from unlabelled reviews and a few seed words.",
        allow_abbrev=False,
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        if not found.name.startswith("_"):
            module = import_module(f"{commands.__name__}.{found.name}")
            about = module.__doc__ or ""
            subparser = subparsers.add_parser(
                found.name, help=about.partition("\n")[0], description=about, allow_abbrev=False
            )
            module.configure(subparser)
            subparser.set_defaults(command_module=module)
    _add_shared_options(parser)
    return parser


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Accept the options at every level. With defaults, an inner level would undo an outer."""
    parser.add_argument(
        "--workspace",
        type=Path,
        default=argparse.SUPPRESS,
        metavar="DIR",
        help="where all state lives (default: $ABSA_WORKSPACE, else ./absa-workspace)",
    )
    parser.add_argument(
        "--json",
        action="store_true",
        default=argparse.SUPPRESS,
        help="print one JSON object on standard output",
    )
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                _add_shared_options(subparser)


def entry_point() -> int:
    """The program `absa`. Unlike `main`, it changes the state of the whole process."""
    # Prefect and MLflow import so many lasting objects that searching them for garbage, as they
    # load and again on exit, would take a third of a cached run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal or a pipe may lack some of the characters in a review.
        sys.stdout.reconfigure(errors="replace")
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:
        # As in `absa ... | head`. Python would report it again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_SYSTEM
    return status


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv, argparse.Namespace(workspace=default_root(), json=False))
    args.workspace = args.workspace.expanduser().resolve()
    try:
        # Standard output holds the result alone, whatever a library prints on the way.
        with shown_warnings() as warning_texts, redirect_stdout(sys.stderr):
            result = args.command_module.run(args)
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        status = EXIT_MISTAKE if isinstance(error, InputError) else EXIT_SYSTEM
        return _fail(message, status, args.json)
    except KeyboardInterrupt:
        return _fail("interrupted", EXIT_INTERRUPTED, args.json)
    if args.json:
        print(json.dumps({"warnings": warning_texts, **result}, default=str))
    elif hasattr(args.command_module, "show"):
        args.command_module.show(result, Console(markup=False, emoji=False, highlight=False))
    return 0


def _fail(message: str, status: int, as_json: bool) -> int:
    say(message, label="error", style="bold red")
    if as_json:
        print(json.dumps({"error": message}))
    return status
