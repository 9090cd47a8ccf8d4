"""Write the report: one HTML file that needs nothing outside itself."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

import jinja2
import pandas as pd
from markupsafe import Markup

from absa_core.common.memory import sharing_memory
from absa_core.errors import InputError
from absa_core.report.aggregates import THIN
from absa_core.report.collector import collector_paused
from absa_core.report.periods import day, label
from absa_core.report.rates import TOO_FEW
from absa_core.report.reasons import find_reasons
from absa_core.report.reasons.view import reasons_content
from absa_core.report.significance import FALSE_ALARM_RATE
from absa_core.report.source import Opinions, as_opinions
from absa_core.report.summary import Summary, provenance_of, summary_of
from absa_core.report.tally import tally
from absa_core.report.themes import find_themes
from absa_core.report.view import page_content
from absa_core.storage.atomic import atomic_file

_SCRIPTS = {
    "plotly": ["package_data/plotly.min.js"],
    "absa_core.report": [f"templates/{it}.js" for it in ("search", "quotes", "charts", "tables")],
}


@sharing_memory()
@collector_paused()
def write_report(
    opinions: Opinions,
    out: str | Path,
    *,
    by: str | None = None,
    period: str | None = None,
    keep_duplicates: bool = False,
    title: str | None = None,
    earlier_reasons: pd.DataFrame | None = None,
    audit: str | Path | None = None,
) -> Summary:
    """Write the page and return its figures; the arguments are those of `summarize`."""
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, but {out} is not. End the name in .html.")
    table = as_opinions(opinions)
    counted = tally(table, by, period, keep_duplicates)
    provenance = provenance_of(table, counted, audit)
    model_version = table["model_version"][0].as_py() if len(table) else None
    del table  # Finding the reasons is the peak of memory.
    reasons = find_reasons(counted, earlier_reasons)
    themes, theme_members = find_themes(counted, reasons)
    summary = summary_of(counted, themes, reasons, provenance)
    scripts = [
        files(package).joinpath(name).read_text(encoding="utf-8")
        for package, names in _SCRIPTS.items()
        for name in names
    ]
    page = _environment().get_template("report.html")
    html = page.render(
        page_content(counted, summary, theme_members, reasons),
        why=reasons_content(counted, reasons),
        title=title or "What reviewers say",
        by=by,
        provenance=provenance,
        model_version=model_version,
        scripts=[Markup(script) for script in scripts],
        # The page's policy lets these scripts run and no others, and lets nothing be fetched.
        script_hashes=[
            base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts
        ],
    )
    with atomic_file(out) as partial:
        partial.write_text(html, encoding="utf-8", newline="\n")
    return summary


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("absa_core.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(
        number="{:,}".format,
        percent="{:.0%}".format,
        rate=lambda per_100: f"{per_100:.{int(per_100 < 9.95)}f}",
        sentence_case=lambda text: text[:1].upper() + text[1:],
        label=label,
        day=day,
    )
    environment.globals.update(THIN=THIN, TOO_FEW=TOO_FEW, FALSE_ALARM_RATE=FALSE_ALARM_RATE)
    return environment
