import pytest

from croupier.office import chat_store
from croupier.office.chat_store import ChatStore


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "chat"


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def texts(store, player=None):
    return [kept.text for kept in store.newest_first(player)]


def test_a_line_is_overwritten_where_it_lay_and_the_rest_outlive_a_restart(folder):
    store = ChatStore(folder)
    for number, player in enumerate(("ada", "bruno", "ada")):
        store.add(player, number, f"{player} says {number}", 1000)
    (path,) = folder.iterdir()
    assert not (path.stat().st_mode | folder.stat().st_mode) & 0o077
    with path.open("rb") as same_file:
        assert store.erase_player("ada") == 2
        assert b"ada" not in same_file.read()
    assert texts(store) == texts(ChatStore(folder)) == ["bruno says 1"]
    store.expire(lambda _: True)
    assert not path.exists()
    store.add("ada", 0, "again", 2000)
    assert texts(ChatStore(folder), "ada") == ["again"]


def test_what_a_crash_left_of_a_line_is_erased(folder):
    store = ChatStore(folder)
    store.add("ada", 1, "whole", 1000)
    store.add("ada", 2, "torn in two", 1000)
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes()[:-6])
    store = ChatStore(folder)
    store.add("ada", 3, "later", 2000)
    store.expire(lambda _: False)
    assert texts(ChatStore(folder)) == ["later", "whole"]
    assert b"torn" not in on_disk(folder)


def test_past_the_bound_the_oldest_go(folder, monkeypatch):
    monkeypatch.setattr(chat_store, "MAX_BYTES", 2000)
    monkeypatch.setattr(chat_store, "FILE_BYTES", 500)
    store = ChatStore(folder)
    for number in range(200):
        store.add("ada", number, f"line {number}", 1000)
    store.expire(lambda _: False)
    assert texts(store)[:20] == [f"line {number}" for number in range(199, 179, -1)]
    assert len(on_disk(folder)) < 2600
