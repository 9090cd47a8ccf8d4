import pytest

from absa_core.networks import checkpoints


@pytest.fixture(scope="module", autouse=True)
def without_the_encoder():
    """Reasons are then the same whether or not it has been downloaded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoints, "downloaded", lambda name: None)
        yield
