import pytest

from absa_core.dataset import copies, tables
from tests.dataset.shop import Shop
from tests.released import unpack


@pytest.fixture(autouse=True, scope="module")
def small_blocks_and_a_short_report():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(copies, "BLOCK_REVIEWS", 8)
        patch.setattr(tables, "_write_report", lambda folder, by: (folder / "report.html").touch())
        yield


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop")


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return unpack("format-1", tmp_path_factory.mktemp("released")) / "model"


@pytest.fixture(scope="session")
def other_model(tmp_path_factory):
    return unpack("format-1-best", tmp_path_factory.mktemp("released")) / "model"
