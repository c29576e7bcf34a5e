import json
import resource
import signal
import socket
import threading

import psutil
import pytest
from websockets.sync.client import connect

from tests.harness import RED_COULEUR, REFAIT, LiveTable, croupier, until


@pytest.fixture
def live(tmp_path):
    with LiveTable(tmp_path) as table:
        yield table


def next_of(feed, *kinds):
    while (message := json.loads(feed.recv(60)))["type"] not in kinds:
        pass
    return message


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_new_table_is_idle_and_needs_a_shoe(live):
    view = live.until(lambda view: view.shoe_online)
    assert (view.phase, view.coup, view.cards_left, view.holds) == ("idle", 0, 0, ())
    assert live.attempt("open").code == "no_shoe"


def test_after_kill_9_in_mid_row_the_cards_are_back_and_no_child_is_left(live):
    live.open()
    live.do("close")
    live.scan("KS QH JD AC TH")
    children = psutil.Process(live.process.pid).children()
    live.kill()
    live.start()
    view = live.status()
    assert (view.black, view.red) == (("KS", "QH", "JD", "AC"), ("TH",))
    assert view.holds == ("check_cards",)
    assert len(children) == 2
    until(lambda: all(map(has_ended, children)))
    second = croupier("serve", live.dir)
    assert (second.returncode, second.stderr) == (1, f"A table is already running in {live.dir}.\n")
    live.do("checked")
    live.scan("TS 9C 2D")
    assert live.do("confirm").recent[-1].call == "Un après"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_everything_cleanly(tmp_path, how):
    with LiveTable(tmp_path, fresh=True) as live:
        live.until(lambda view: view.archive_online)
        children = psutil.Process(live.process.pid).children(recursive=True)
        assert live.stop(how) == 0
        assert all(map(has_ended, children))
    assert not live.folder.addresses.exists()
    assert all(json.loads(line)["level"] != "error" for line in live.log.read_text().splitlines())


def test_children_that_die_are_started_again(live):
    live.until(lambda view: view.archive_online)
    killed = psutil.Process(live.process.pid).children()
    for child in killed:
        child.kill()
    until(lambda: all(map(has_ended, killed)))
    live.deal(REFAIT)
    live.until(lambda view: view.archive_online and view.gateways == 1)


def test_with_the_reader_unplugged_the_table_starts_and_says_so(tmp_path):
    table = LiveTable(tmp_path)
    table.unplug()
    with table:
        assert not table.until(lambda view: view.reader_note).shoe_online
        table.do("new-shoe")
        assert table.attempt("open").code == "shoe_offline"
        table.plug()
        table.open()
        table.unplug()
        assert table.until(lambda view: not view.shoe_online).holds == ("check_cards",)


@pytest.mark.parametrize("section", ["staff", "gateway", "operator"])
def test_a_port_in_use_gets_one_sentence_and_changes_nothing(tmp_path, section):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        table = LiveTable(tmp_path, **{section: {"listen": address}})
        table.unplug()
        before = table.folder.journal.read_bytes()
        refused = croupier("serve", table.dir)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert address in refused.stderr
    assert f"{section}.listen" in refused.stderr
    assert table.folder.journal.read_bytes() == before


def test_the_mode_cannot_change_under_a_coup(live):
    live.open()
    live.stop()
    live.configure(table={"mode": "timed"})
    refused = croupier("serve", live.dir)
    assert refused.returncode == 1
    assert "only between coups" in refused.stderr


def test_on_a_full_disk_the_table_stops_says_so_and_goes_on_with_every_card(live):
    live.open()
    live.do("close")
    live.scan("KS QH")
    table = psutil.Process(live.process.pid)
    with connect(live.feed) as feed:
        feed.send(json.dumps({"type": "hello"}))
        next_of(feed, "state")
        table.rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        live.send("JD AC TH")
        view = live.until(lambda view: view.stopped)
        assert view.black == ("KS", "QH")
        assert live.attempt("call").code == "journal_stopped"
        assert json.loads(feed.recv(60))["type"] != "cards"
        table.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        view = live.until(lambda view: view.red)
        assert (view.black, view.holds) == (("KS", "QH", "JD", "AC"), ("check_cards",))
        assert next_of(feed, "cards")["black"] == ["KS", "QH", "JD"]
    assert croupier("verify", live.dir).returncode == 0


def test_a_slip_that_races_the_close_is_accepted_and_settled_or_refused_and_free(live):
    players, coups = [f"p{n}" for n in range(8)], 5
    for player in players:
        live.fund(player)
    betting = threading.Barrier(len(players) + 1, timeout=60)
    books = {}

    def bet_until_refused(player):
        balance, codes = 1000_00, []
        with connect(live.feed) as feed:
            feed.send(json.dumps({"type": "hello", "token": live.token(player)}))
            next_of(feed, "state")
            for coup in range(1, coups + 1):
                betting.wait()
                standing = 0
                for stake in range(2_00, 42_00, 1_00):
                    bet = {
                        "id": f"{coup}-{stake}",
                        "coup": coup,
                        "bets": [{"on": "red", "stake": stake}],
                    }
                    feed.send(json.dumps({"type": "bet", **bet}))
                    if (answer := next_of(feed, "accepted", "refused"))["type"] == "refused":
                        codes.append(answer["code"])
                        break
                    standing = stake
                betting.wait()
                betting.wait()
                if standing:
                    balance += standing
                    assert next_of(feed, "settled")["balance"] == balance
        books[player] = balance, codes

    threads = [threading.Thread(target=bet_until_refused, args=(each,)) for each in players]
    for thread in threads:
        thread.start()
    for _ in range(coups):
        live.open()
        betting.wait()
        live.until(lambda view: view.players)
        live.do("close")
        live.scan(RED_COULEUR)
        betting.wait()
        live.do("confirm")
        live.do("new-shoe")
        betting.wait()
    for thread in threads:
        thread.join()
    assert {code for _, codes in books.values() for code in codes} == {"betting_closed"}
    for player in players:
        assert live.balance(player) == books[player][0]
