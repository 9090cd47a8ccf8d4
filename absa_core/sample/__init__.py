"""The demo's model-written reviews and their seed words; see README.md in this folder."""

from pathlib import Path

REVIEWS = Path(__file__).with_name("reviews.csv")
ASPECTS = Path(__file__).with_name("aspects.yaml")
