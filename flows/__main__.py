"""`python -m absa_pipeline.flows` is the `absa` command."""

from absa_pipeline.flows.cli import entry_point

raise SystemExit(entry_point())
