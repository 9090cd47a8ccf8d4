"""The registry follows what people do to it in MLflow."""

import shutil

import pytest

from absa_core.audit.corrections import Corrections
from absa_core.readers.labels.audit_sheet import Checked
from absa_core.readers.labels.labelled import read_labelled
from absa_core.records import Label
from tests.commands import absa, read_table, registry_of
from tests.released import unpack


@pytest.fixture
def stored(tmp_path):
    """The first release's workspace, whose champion is version 1 of `cafe`."""
    return unpack("format-1", tmp_path) / "absa-workspace"


@pytest.fixture
def client(stored):
    """MLflow's own client, with versions 2 and 3 held, and no dataset to rescore."""
    shutil.rmtree(stored / "datasets")
    with registry_of(stored) as registry:
        client = registry.store.client
        first = client.get_model_version("cafe", "1")
        for number in (2, 3):
            client.create_model_version("cafe", first.source, tags=first.tags)
            registry.hold(registry.find(f"models:/cafe/{number}"), "held", "Not sure.")
    return client


def roll_back(stored, status=0):
    return absa(stored, "models", "rollback", "cafe", status=status)


def test_an_alias_moved_in_mlflow_is_listed_and_rolled_back(stored, client):
    client.update_model_version("cafe", "3", "Ours.")
    client.set_registered_model_alias("cafe", "champion", "3")
    third = absa(stored, "models", "list")["models"][2]
    assert (third["aliases"], third["decision"]) == (["champion"], "promoted")
    description = client.get_model_version("cafe", "3").description
    assert description.splitlines() == [f"Gate: promoted. {third['reason']}", "Ours."]

    client.set_registered_model_alias("cafe", "champion", "2")
    assert [roll_back(stored)["version"] for _ in range(2)] == [3, 1]
    assert "nothing to roll back" in roll_back(stored, status=2)["error"]


def test_a_former_champion_that_is_moved_back_replaces_the_present_one(stored, client):
    for version in (2, 3):
        absa(stored, "models", "promote", "cafe", version)
    client.set_registered_model_alias("cafe", "champion", "2")
    assert roll_back(stored)["version"] == 3


def test_a_rollback_restores_a_removed_alias_but_no_deleted_version(stored, client):
    absa(stored, "models", "promote", "cafe", 2)
    client.delete_registered_model_alias("cafe", "champion")
    assert roll_back(stored)["version"] == 2
    client.delete_model_version("cafe", "1")
    assert "Version 1 was deleted" in roll_back(stored, status=2)["error"]


def test_clean_deletes_a_models_files_once_no_version_has_them(stored, client):
    for version in ("1", "2", "3"):
        assert absa(stored, "clean")["deleted_models"] == 0
        assert list(stored.rglob("vocabulary.parquet"))
        client.delete_model_version("cafe", version)
    assert absa(stored, "clean")["deleted_models"] == 1
    assert not list(stored.rglob("vocabulary.parquet"))


@pytest.fixture
def other(tmp_path):
    return unpack("format-1-best", tmp_path / "other") / "model"


def test_a_removed_alias_promotes_and_trains_nothing(server, stored, other):
    with registry_of(stored) as registry:
        registry.store.client.delete_registered_model_alias("cafe", "champion")
    refusal = absa(stored, "score", stored.with_name("absa.yaml"), status=2)
    assert "absa models promote cafe 1" in refusal["error"]
    new = absa(stored, "models", "register", other, "--name=cafe")
    assert (new["version"], new["decision"], new["aliases"]) == (2, "held", ["challenger"])


def test_registering_brings_the_dataset_to_the_champion(server, stored, other):
    """Nor do corrections stand in its way that give nothing to score against."""
    shutil.rmtree(stored / "corrections")
    corrections = Corrections(stored / "corrections" / "cafe")
    corrections.keep([Checked("measure", "We came on a Tuesday.", (), "a")])
    first = absa(stored, "models", "register", other, "--name=cafe")
    assert "not scored" in " ".join(first["warnings"])

    corrections.keep([Checked("measure", "No spaces.", (Label("parking", "negative"),), "b")])
    with registry_of(stored) as registry:
        registry.store.client.set_registered_model_alias("cafe", "champion", "2")
    again = absa(stored, "models", "register", other, "--name=cafe")
    assert set(read_table(f"{again['dataset']}/reviews").model_version) == {first["model_version"]}


def test_sentences_with_no_aspect_are_enough_to_teach_with(tmp_path):
    corrections = Corrections(tmp_path)
    corrections.keep([Checked("teach", "We came on a Tuesday.", (), "a")])
    [text] = read_labelled(corrections.path("teach"), part="teach").texts
    assert (text.text, text.labels) == ("We came on a Tuesday.", ())
