"""The default recipe's proposal and advice, on the bundled sample."""

import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import absa_core as absa
from absa_core import sample
from absa_core.common.stage import Job
from absa_core.config import Settings
from absa_core.errors import InputError
from absa_core.readers.aspects import read_seeds
from absa_core.readers.reviews.api import as_reviews
from absa_core.seeds.advice import advise
from absa_core.seeds.aspects_file import TEMPLATES, template
from absa_core.seeds.proposal import propose_aspects
from absa_core.seeds.stage import PROPOSAL_FILE, propose
from absa_core.seeds.whole import names_of_the_whole
from absa_core.text.sentences import split
from absa_pipeline.flows.cli import main

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reviews():
    return absa.read_reviews(sample.REVIEWS)


def test_init_proposes_things_and_qualities_and_run_proposes_the_same(reviews, tmp_path, capsys):
    out = tmp_path / "mine.yaml"
    assert main(["init", str(sample.REVIEWS), "--out", str(out), "--json"]) == 0
    shown, seeds = capsys.readouterr(), read_seeds(out)
    assert "started propose" in shown.err
    assert {"food", "drinks", "staff", "price"} <= set(seeds.aspects)
    assert {"overpriced", "expensive"} & set(seeds.aspects["price"])
    assert "cost" in seeds.about["price"]
    assert any("rude" in it for it in json.loads(shown.out)["found"]["staff"]["reasons"])

    pq.write_table(reviews, tmp_path / "reviews.parquet")
    report = propose(Job(tmp_path, 1, "cpu"), tmp_path / "reviews.parquet", Settings.of("best"))
    assert read_seeds(tmp_path / PROPOSAL_FILE) == seeds
    assert "proposed from the reviews" in report.warnings[0]


def test_advice_previews_an_aspect_that_is_only_described(reviews):
    seeds = template("restaurant")
    aspects = seeds.aspects | {"price": (), "food": (*seeds.aspects["food"], "waitress")}
    shares = []
    advice = advise(reviews, replace(seeds, aspects=aspects), Settings.of("best"), shares.append)
    assert {"overpriced", "expensive"} & {it.word for it in advice.suggestions["price"]}
    assert any("price" in it or "expensive" in it for it in advice.found["price"].reasons)
    assert advice.aspects["food"][-1].pulls_toward == "service"
    assert len(shares) > 2
    assert shares == sorted(shares)


def test_reviews_in_another_language_are_refused_with_a_remedy():
    texts = [f"La sopa número {n} estaba muy fría y el camarero fue grosero." for n in range(9)]
    with pytest.raises(InputError, match="--template"):
        propose_aspects(as_reviews(texts), 8, Settings.of("best"))


def test_the_business_is_no_aspect_of_itself():
    texts = ["We love this diner at this price. The soup at Zork is hot, and the TV is loud."] * 4
    assert names_of_the_whole(texts, split(texts)) == {"diner", "zork"}


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_describes_every_aspect(name):
    assert list(template(name).about) == list(template(name).aspects)
