import pytest

from absa_core.grouping import encoder
from absa_core.networks import checkpoints


@pytest.fixture
def no_encoder(monkeypatch):
    monkeypatch.setattr(checkpoints, "downloaded", lambda name: None)


@pytest.fixture
def with_encoder():
    checkpoints.fetch(encoder.ENGLISH_ENCODER)


@pytest.fixture(params=["no_encoder", "with_encoder"])
def either_way(request):
    request.getfixturevalue(request.param)
