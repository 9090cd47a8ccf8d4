import pytest

import absa_core as absa
from absa_core import sample
from tests import synthetic
from tests.models import TINY_FAST, texts, train_small


@pytest.fixture(scope="session")
def paper():
    return train_small()


@pytest.fixture(scope="session")
def best():
    """The demo's model, from fewer sentences. It downloads the pretrained teachers."""
    reviews = absa.read_reviews(sample.REVIEWS)
    settings = {"teachers.sample": 2500, "teachers.sentences": 400}
    return absa.train(reviews, sample.ASPECTS, threads=1, settings=settings)


@pytest.fixture(scope="session")
def fast():
    """It has learnt next to nothing."""
    return absa.train(texts(60), synthetic.ASPECTS, recipe="fast", threads=1, settings=TINY_FAST)
