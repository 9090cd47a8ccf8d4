import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `--dist loadgroup` a folder stays on one worker, so its models are trained once."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))
