"""The flags of every command that writes opinions."""

from argparse import ArgumentParser
from pathlib import Path

from absa_core.writers.output import OUTPUT_SUFFIXES


def add_writing_arguments(parser: ArgumentParser) -> None:
    """Add `--out` and `--redact`, the arguments of `write_opinions`."""
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help=f"where to write the opinions: {', '.join(OUTPUT_SUFFIXES)}",
    )
    parser.add_argument(
        "--redact", action="store_true", help="mask e-mail addresses and phone numbers"
    )
