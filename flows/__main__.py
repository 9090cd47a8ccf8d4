"""`python -m absa_pipeline.flows` is the `absa` command."""

from absa_pipeline.flows.cli import main

raise SystemExit(main())
