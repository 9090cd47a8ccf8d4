"""The largest inputs that are accepted. docs/limits.md states each of them."""

MIB = 1 << 20

MAX_REVIEW_CHARS = 100_000
"""A longer review gets the status `too_long`."""

MAX_ROW_BYTES = 8 * MIB
MAX_COLUMNS = 2_000
MAX_NESTING = 32
MAX_DOCUMENT_BYTES = 128 * MIB
"""For what is read whole: a labelled file, or one JSON object that wraps all the reviews."""

MAX_EXPANSION = 200
"""How many times its own size a compressed file may grow to, once past the sizes below."""
FREE_EXPANSION_BYTES = 128 * MIB
FREE_PARQUET_BYTES = 2048 * MIB
"""Larger, since Parquet stores a repeated value once and honest files can shrink a lot."""

MAX_YAML_BYTES = MIB // 4
MAX_ASPECTS = 100
MAX_SEEDS = 500
"""For each aspect or sentiment."""
MAX_ABOUT_CHARS = 300
MAX_SEED_CHARS = 100

MAX_VECTOR_DIMENSIONS = 4_096

MAX_EXCEL_ROWS = 1_048_576
MAX_EXCEL_CELL_CHARS = 32_767
