"""One module for each `absa` command: `configure(parser)` and `run(args)`."""
