"""Outputs of the first release, where `language` and `tone` were free for the user's columns."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import absa_core
from absa_core.inference.table import opinions_table
from absa_core.readers.opinion_files import read_opinions
from absa_core.storage.migrations import upgrade_opinions
from absa_core.storage.schemas import OPINIONS, read_provenance
from absa_core.writers.output import OUTPUT_SUFFIXES, write_table
from tests.released import unpack

OWN = {"Language": "Welsh", "tone": "curt", "input_tone": "other", "opinion": "5"}
RENAMED = {"input_Language": "Welsh", "input_input_tone": "curt", "input_opinion": "5"}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    table = pq.read_table(
        unpack("format-1-best", tmp_path_factory.mktemp("1")) / "opinions.parquet"
    )
    for name, value in OWN.items():
        table = table.append_column(name, pa.repeat(value, len(table)))
    return table.slice(0, 60)


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_a_released_output_opens_with_the_users_columns_apart(released, tmp_path, suffix):
    write_table(released, tmp_path / f"old{suffix}")
    table = read_opinions(tmp_path / f"old{suffix}")
    assert list(table.schema)[: len(OPINIONS)] == list(OPINIONS)
    assert table["sentence"].equals(released["sentence"])
    expected = RENAMED | {"input_tone": "other", "language": None, "tone": None, "opinion": None}
    assert table.select(list(expected)).to_pylist() == [expected] * len(released)
    assert upgrade_opinions(table).equals(table)


def test_the_provenance_is_kept(released):
    assert read_provenance(upgrade_opinions(released).schema) == read_provenance(released.schema)


def test_a_released_data_frame_is_still_split_by_its_own_language(released):
    summary = absa_core.summarize(released.to_pandas(), by="Language")
    assert set(summary.segments.segment) == {"Welsh"}


def test_a_released_reviews_table_keeps_its_own_language():
    reviews = absa_core.read_reviews(pa.table({"text": ["Good soup."]}))
    reviews = reviews.append_column("language", pa.array(["Welsh"]))
    found = pa.table({"index": [0], "status": ["ok"], "language": ["en"]})
    opinions = opinions_table(reviews, found, "v").select(["language", "input_language"])
    assert opinions.to_pylist() == [{"language": "en", "input_language": "Welsh"}]
