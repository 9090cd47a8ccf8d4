import re

import pandas as pd

from absa_core import sample
from absa_core.readers.aspects import read_seeds
from absa_core.readers.reviews.api import read_reviews


def test_the_sample_is_a_year_of_distinct_rated_reviews():
    reviews = read_reviews(sample.REVIEWS).to_pandas()
    assert reviews.text.is_unique
    assert reviews.review_id.is_unique
    assert set(reviews.rating) == {1, 2, 3, 4, 5}
    assert set(reviews.date.dt.month) == set(range(1, 13))


def test_every_seed_occurs_in_the_sample():
    text = " ".join(pd.read_csv(sample.REVIEWS).text).lower()
    seeds = read_seeds(sample.ASPECTS)
    groups = [seeds.aspects, *seeds.aspects.values(), *seeds.sentiments.values()]
    assert [seed for group in groups for seed in group if not re.search(rf"\b{seed}\b", text)] == []
