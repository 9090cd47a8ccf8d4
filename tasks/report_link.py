"""Link a run's page to its report, which the workspace's Prefect server serves."""

import os
from pathlib import Path

from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.artifacts import show_link
from absa_pipeline.tasks.cache.fingerprint import hash_of
from absa_pipeline.tasks.workspace.layout import REPORTS_VARIABLE, Workspace


def link_report(workspace: Workspace, report: str | None) -> str | None:
    """Return the address if it holds outside the UI too. A team's own server has no reports."""
    if not (report and (reports := os.environ.get(REPORTS_VARIABLE))):
        return None
    path = Path(report)
    # Relative, so that it survives a move of the workspace.
    place = str(path.relative_to(workspace.root) if path.is_relative_to(workspace.root) else path)
    with atomic_file(workspace.served_report(key := hash_of(place))) as partial:
        partial.write_text(place, encoding="utf-8")
    show_link("Report", url := f"{reports}/{key}")
    return url if url.startswith("http") else None
