"""What a folder remembers of its replica."""

import pytest

from croupier.folder import Folder
from croupier.replica.errors import ReplicaError
from croupier.replica.folder_file import Remembered, forget, new_writer, recall, remember


def test_it_is_kept_for_its_owner_alone_until_it_is_forgotten(tmp_path):
    folder, keys = Folder(tmp_path), {"url": "nats://a", "user": "b", "password": "hush"}
    remembered = Remembered(role="spare", writer=new_writer(), table="t", connection=keys)
    (tmp_path / "replica.draft").write_text("left by a kill")
    remember(folder, remembered)
    assert recall(folder) == remembered
    assert folder.replica.stat().st_mode & 0o777 == 0o600
    assert "hush" not in repr(remembered)
    forget(folder)
    assert recall(folder) is None


def test_a_damaged_file_is_never_taken_for_none(tmp_path):
    Folder(tmp_path).replica.write_bytes(b"")
    with pytest.raises(ReplicaError, match=r"replica\.json is damaged"):
        recall(Folder(tmp_path))
