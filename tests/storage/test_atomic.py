import pytest

from absa_core import InputError
from absa_core.storage.atomic import atomic_file, atomic_folder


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
