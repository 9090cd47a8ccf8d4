"""Account for damaged rows: count them, stop if they are most of a file, and list them."""

from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from absa_core.errors import InputError
from absa_core.readers.cells import CONTENT, LINE, REASON
from absa_core.readers.spool import Spool
from absa_core.readers.summary import FileSummary

REJECTS = pa.schema(
    [
        ("source", pa.string()),
        ("line", pa.int64()),
        ("reason", pa.string()),
        ("content", pa.string()),
    ]
)


def rejected_rows(source: str, spool: Spool) -> Iterator[pa.Table]:
    if spool.is_empty(REASON):
        return
    for batch, size in enumerate(spool.sizes):
        columns = [spool.get(name, batch) for name in (LINE, REASON, CONTENT)]
        table = pa.table([pa.repeat(source, size), *columns], schema=REJECTS)
        yield table.filter(pc.is_valid(table["reason"]))


def check_damage(
    spool: Spool, summary: FileSummary, skip_damaged: bool, warning_texts: list[str]
) -> None:
    counts: Counter[str] = Counter()
    first_lines: dict[str, int] = {}
    for table in rejected_rows(summary.path, spool):
        for line, reason in zip(
            table["line"].to_pylist(), table["reason"].to_pylist(), strict=True
        ):
            counts[reason] += 1
            first_lines.setdefault(reason, line)
    summary.damaged = counts.total()
    if not counts:
        return
    reasons = "; ".join(
        f"{count:,} where {reason} (first at line {first_lines[reason]:,})"
        for reason, count in counts.most_common(3)
    )
    account = (
        f"{summary.path}: {summary.damaged:,} of {summary.rows:,} rows are damaged: {reasons}."
    )
    if 2 * summary.damaged > summary.rows and not skip_damaged:
        intact = summary.rows - summary.damaged
        raise InputError(
            f"{account} Export the file again, or "
            + (
                f"give --skip-damaged to go on with the {intact:,} intact rows."
                if intact
                else "check its name, --encoding and --separator."
            )
        )
    warning_texts.append(f"{account} They have the status `damaged`, and are not analysed.")
