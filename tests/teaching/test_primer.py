import pytest

from absa_core.networks.checkpoints import ADAPTERS
from absa_core.teaching.primer import read_primer
from absa_core.teaching.table import UNLISTED
from absa_core.training.priming import PRIMINGS


def test_every_label_names_an_aspect_of_its_domain_and_words_of_its_sentence():
    folders = {it for plan in PRIMINGS.values() for each in plan.lessons for it in each.folders}
    assert all(map(read_primer, folders))
    domains = [domain for folder in folders for domain in read_primer(folder)]
    assert len(read_primer()) > 90
    for domain in domains:
        rows = domain.labels.to_pylist()
        assert {it["aspect"] for it in rows} <= {UNLISTED, *(it.name for it in domain.aspects)}
        for row in rows:
            assert not set("[]{}") & set(row["sentence"]), row
            assert (row["opinion_end"] > row["opinion_start"]) == bool(row["confidence"]), row


@pytest.mark.parametrize("adapter", sorted(ADAPTERS.iterdir()), ids=lambda it: it.stem)
def test_a_shipped_adapter_is_small_and_can_be_remade(adapter):
    assert adapter.stat().st_size <= 10_000_000
    assert adapter.stem in PRIMINGS
