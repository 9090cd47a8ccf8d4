"""The largest inputs that are accepted. docs/limits.md states each of them."""

MIB = 1 << 20

MAX_REVIEW_CHARS = 100_000
"""A longer review gets the status `too_long`."""

MAX_ROW_BYTES = 8 * MIB
MAX_COLUMNS = 2_000
MAX_NESTING = 32

MAX_EXPANSION = 200
"""How many times its own size a compressed file may grow to, once past `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 128 * MIB

MAX_ASPECTS_BYTES = MIB // 4
MAX_ASPECTS = 100
MAX_SEEDS = 500
"""For each aspect or sentiment."""
MAX_SEED_CHARS = 100

MAX_LABELLED_BYTES = 256 * MIB
MAX_VECTOR_DIMENSIONS = 4_096
