import os

import pytest

from absa_core import InputError
from absa_core.storage.atomic import atomic_file, atomic_folder
from absa_core.storage.model_folder import EVALUATION, foreign_files
from tests.released import unpack


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    folder = tmp_path / "new" / "model"
    with atomic_folder(folder) as partial:
        (partial / "old").touch()
    with pytest.raises(RuntimeError), atomic_folder(folder) as partial:
        (partial / "half").touch()
        raise RuntimeError
    assert [path.name for path in folder.iterdir()] == ["old"]
    with atomic_folder(folder) as partial:
        (partial / "next").touch()
    assert [path.name for path in folder.parent.rglob("*")] == ["model", "next"]


def test_a_place_that_cannot_be_written_is_the_users_mistake(tmp_path):
    (tmp_path / "file").touch()
    for atomic, path in [
        (atomic_file, tmp_path),
        (atomic_file, tmp_path / "file" / "out.csv"),
        (atomic_folder, tmp_path / "file"),
    ]:
        with pytest.raises(InputError, match="Cannot write"), atomic(path):
            pass


def test_files_put_beside_a_model_while_the_next_is_made_are_kept(tmp_path):
    folder = unpack("format-1", tmp_path) / "model"
    (folder / EVALUATION).touch()
    with atomic_folder(folder, keep=foreign_files) as partial:
        (partial / "manifest.json").write_text("next")
        (folder / "notes").mkdir()
        (folder / "notes" / "monday.txt").write_text("mine")
    assert {path.name for path in folder.iterdir()} == {"manifest.json", "notes"}
    assert (folder / "notes" / "monday.txt").read_text() == "mine"
    assert list(tmp_path.glob("model*")) == [folder]


def test_someones_file_with_the_name_of_ours_is_kept_too(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    with pytest.warns(match="its own manifest"), atomic_folder(folder, foreign_files) as partial:
        (partial / "manifest.json").write_text("ours")
        (folder / "manifest.json").write_text("mine")
    assert {path.read_text() for path in tmp_path.glob("*/manifest.json")} == {"ours", "mine"}


@pytest.mark.parametrize(("atomic", "inner"), [(atomic_file, ""), (atomic_folder, "file")])
def test_what_is_written_reaches_the_disk_before_it_gets_its_name(
    atomic, inner, tmp_path, monkeypatch
):
    out, synced = tmp_path / "out", {}

    def note(file):
        synced[os.fstat(file).st_ino] = out.exists()

    monkeypatch.setattr(os, "fsync", note)
    with atomic(out) as partial:
        (partial / inner).write_text("whole")
    assert (synced[(out / inner).stat().st_ino], synced[tmp_path.stat().st_ino]) == (False, True)
