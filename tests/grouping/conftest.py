import pytest

from absa_core.grouping import encoder
from absa_core.networks import checkpoints
from tests.grouping.said import HAS_ENCODER


@pytest.fixture
def no_encoder(monkeypatch):
    monkeypatch.setattr(checkpoints, "downloaded", lambda name: None)


@pytest.fixture
def with_encoder():
    if not HAS_ENCODER:
        pytest.skip(f"{encoder.ENGLISH_ENCODER} has not been downloaded")


@pytest.fixture(params=["no_encoder", "with_encoder"])
def either_way(request):
    request.getfixturevalue(request.param)
