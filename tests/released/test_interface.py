"""All that a release offered to programs is still offered."""

import json

import pytest

from absa_core.config import Settings
from tests.commands import absa
from tests.released import FOLDER, interface, unpack

PINNED = json.loads((FOLDER / "interface-1.json").read_text())


def breaks(then, now, path=""):
    """What is gone or changed, and what is new and must be given."""
    if not isinstance(then, dict) or not isinstance(now, dict):
        relaxed = then == "required" or (path.endswith("place") and then is None)
        return [] if then == now or relaxed else [f"{path}: was {then!r}, is {now!r}"]
    demanded = [
        f"{path}/{key}: newly required"
        for key, value in now.items()
        if key not in then and isinstance(value, dict) and value.get("default") == "required"
    ]
    kept = (breaks(value, now.get(key, "gone"), f"{path}/{key}") for key, value in then.items())
    return demanded + [found for group in kept for found in group]


def test_each_kind_of_break_is_seen():
    then = {"f": {"a": {"default": "0"}, "b": {"default": "1"}}}
    now = {"f": {"a": {"default": "2"}, "c": {"default": "required"}, "d": {"default": "0"}}}
    assert [it.partition(":")[0] for it in breaks(then, now)] == ["/f/c", "/f/a/default", "/f/b"]


@pytest.mark.parametrize("part", ["signatures", "flags", "deployments", "project"])
def test_what_was_offered_is_offered(part, tmp_path):
    offered = interface.offered(unpack("format-1", tmp_path) / "absa.yaml")
    assert breaks(PINNED[part], offered[part]) == []


@pytest.mark.filterwarnings("ignore:The setting")
@pytest.mark.parametrize("recipe", PINNED["settings"]["recipes"])
def test_every_setting_is_still_taken(recipe):
    assert Settings.of(recipe, PINNED["settings"]["examples"]).recipe == recipe


@pytest.mark.slow
def test_commands_print_the_keys_that_they_printed(server, tmp_path):
    folder = unpack("format-1", tmp_path)
    now = interface.json_keys(lambda *it: absa(folder / "absa-workspace", *it), folder)
    assert breaks(PINNED["json"], now) == []
