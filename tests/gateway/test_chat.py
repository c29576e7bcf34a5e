"""From a player's line to the supervisor's list, and off the disk again."""

import json
import os
import signal

from croupier.errors import RefusedError
from croupier.gateway.bounds import Bounds
from croupier.gateway.chat import ChatAllowances
from croupier.wire import link as wire
from croupier.wire import queries
from tests.gateway.support import unique
from tests.harness import LiveTable, croupier, ctl, until


def say(client, text, id=None):
    """The answer's code, or else `ok`."""
    client.send("chat", id=id or unique("line"), text=text)
    answer = client.next("answer")
    return "ok" if answer["ok"] else answer["code"]


def ask(live, by="simon", **fields):
    return live.line(by).request(wire.Query, wire.raw(queries.Chat(**fields)))


def listed(live, player=None):
    lines = json.loads(bytes(ask(live, player=player).data))["lines"]
    return [line["text"] for line in lines]


def files_with(live, text):
    paths = (path for path in live.folder.path.parent.rglob("*") if path.is_file())
    return [path.parent.name for path in paths if text.encode() in path.read_bytes()]


def test_a_line_reaches_the_staff_once_and_nobody_else(live, gateway, seat, dial):
    ada, bruno, watcher = seat(gateway), seat(gateway), dial(gateway.feed)
    watcher.hello()
    assert ada.state["info"]["chat"]
    text = unique("Bonsoir <b>madame</b>")
    assert say(ada, f"\x1b{text}\u202e\n", "first") == "ok"
    assert say(seat(gateway, ada.name), text, "first") == "ok"
    assert say(ada, "something else", "first") == "id_reused"
    assert say(watcher, "hello") == "not_signed_in"
    assert say(bruno, "x" * 201) == "too_long"
    assert say(bruno, " ") == "empty_text"
    assert say(bruno, 7) == say(bruno, "half a pair \ud83d") == "bad_chat"
    assert listed(live, ada.name) == [text]
    bruno.send("query", id=1, query={"ask": "chat"})
    assert bruno.next("answer")["code"] == ask(live, "claire").code == "wrong_role"
    for other in (bruno, watcher):
        other.catch_up()
        assert "Bonsoir" not in str(other.heard)
    assert files_with(live, text) == ["chat"]


def test_a_flooder_gains_nothing_by_reconnecting_and_can_still_bet(live, gateway, seat):
    flooder = seat(gateway)
    for number in range(100):
        flooder.send("chat", id=number, text="spam")
    assert 5 <= sum(flooder.next("answer")["ok"] for _ in range(100)) < 10
    again = seat(gateway, flooder.name)
    assert "rate_limited" in [say(again, "spam") for _ in range(3)]
    assert say(seat(gateway), "Quiet, please") == "ok"
    assert flooder.bet(live.open().coup)["type"] == "accepted"


def test_a_crowd_of_flooders_is_held_to_the_whole_rate_and_shuts_out_no_newcomer():
    allowances = ChatAllowances(Bounds())

    def passes(player, now):
        try:
            return bool(allowances.admit(player, "hello", now))
        except RefusedError:
            return False

    passed = 0
    for second in range(1000, 1030):
        passed += sum(passes(f"flooder-{n}", second) for n in range(300))
        allowances.expire(second)
        assert second == 1000 or passes(f"newcomer-{second}", second)
    assert 250 <= passed <= 400


def test_a_mute_is_told_and_can_be_undone(live, gateway, seat):
    ada = seat(gateway)
    assert say(ada, "rude") == "ok"
    assert ctl(live, "mute", ada.name)["ok"]
    assert ada.next("muted")["on"]
    assert say(ada, "ruder") == "muted"
    assert seat(gateway, ada.name).state["player"]["muted"]
    logged = ctl(live, "events", "--topic", "account")["data"]["events"][0]
    assert logged["text"] == f"{ada.name} was muted."
    assert ctl(live, "unmute", ada.name)["ok"]
    assert not ada.next("muted")["on"]
    assert say(ada, "sorry") == "ok"
    first = ctl(live, "chat", "--limit", "1")["data"]
    second = ctl(live, "chat", "--limit", "1", "--cursor", first["next"])["data"]
    assert [page["lines"][0]["text"] for page in (first, second)] == ["sorry", "rude"]


def test_one_players_chat_is_erased_on_request_and_no_backup_had_it(live, seat, tmp_path):
    ada, bruno = seat(live), seat(live)
    assert say(ada, "I live at 4 rue Secrète") == say(bruno, "Bonne chance") == "ok"
    assert croupier("backup", live.dir, tmp_path / "backup").returncode == 0
    assert "Secrète".encode() not in (tmp_path / "backup").read_bytes()
    assert ctl(live, "erase-chat", ada.name)["data"] == {"erased": 1}
    assert files_with(live, "Secrète") == []
    assert (listed(live, ada.name), listed(live, bruno.name)) == ([], ["Bonne chance"])


def test_a_line_that_the_office_never_answered_is_refused_and_can_be_sent_again(live, seat):
    ada, office = seat(live), live.child("croupier.office")
    os.kill(office.pid, signal.SIGSTOP)
    ada.send("chat", id="lost", text="Anyone there?")
    assert ada.bet(live.open().coup)["type"] == "accepted"
    office.kill()
    assert ada.next("answer")["code"] == "chat_offline"
    live.until(lambda view: view.archive_online)
    assert say(ada, "Anyone there?", "lost") == "ok"
    assert listed(live, ada.name) == ["Anyone there?"]


def test_chat_outlives_a_crash_but_not_its_time_and_can_be_turned_off(tmp_path, dial):
    def join(name):
        (client := dial(table.feed)).hello(table.token(name))
        return client

    def restart(**chat):
        table.kill()
        table.configure(chat=chat)
        table.start()
        table.until(lambda view: view.archive_online and view.gateways)

    with LiveTable(tmp_path) as table:
        table.until(lambda view: view.archive_online and view.gateways)
        assert say(join("ada"), "Before the crash", "one") == "ok"
        table.do("mute", player="bruno")
        restart()
        assert say(join("ada"), "Before the crash", "one") == "ok"
        assert listed(table) == ["Before the crash"]
        assert say(join("bruno"), "Hello") == "muted"

        restart(keep_hours=0)
        assert say(join("ada"), "Hello") == "chat_off"
        until(lambda: not files_with(table, "Before the crash"))

        restart(keep_hours=0.0003)
        assert say(join("ada"), "For a second") == "ok"
        until(lambda: not any(table.folder.chat.iterdir()))
        assert listed(table) == []
