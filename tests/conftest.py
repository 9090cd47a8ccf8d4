import pytest
from hypothesis import settings

pytest_plugins = ["tests.model_fixtures", "tests.pipeline_fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `--dist loadgroup` the tests of a costly fixture share a worker, which makes it once."""
    for item in items:
        shared = [name for name in ("server", "best") if name in item.fixturenames]
        if item.path.parent.name == "inference":
            shared = ["best"]  # Some ask for it by name, as they run.
        if item.get_closest_marker("slow") and item.path.parent.name == "deployments":
            shared = []  # They take longer than the fixture, so they get the other worker.
        item.add_marker(pytest.mark.xdist_group(shared[0] if shared else item.path.parent.name))
