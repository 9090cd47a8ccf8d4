import pytest

import absa_core as absa
from absa_core import sample
from tests.models import train_small


@pytest.fixture(scope="session")
def paper():
    return train_small()


@pytest.fixture(scope="session")
def best():
    """The demo's model, with every default. It downloads the pretrained teachers."""
    return absa.train(absa.read_reviews(sample.REVIEWS), sample.ASPECTS, threads=1)
