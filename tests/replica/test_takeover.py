"""What the table's other parts do across a stop for the replica, and across a takeover."""

import contextlib
import json
import secrets
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from croupier.auth.roster import Roster
from croupier.table import events as ev
from tests.gateway.support import Client, Gateway, is_listening
from tests.harness import BLACK_COULEUR, PIN, LiveTable, croupier, until
from tests.harness.broker import Broker
from tests.harness.video import MediaServer, needs_video
from tests.publish.receiver import Receiver
from tests.replica.test_spare import head, recorded, succeed
from tests.video.evidence import film_for, filming


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("nats")) as broker:
        yield broker


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def start(tmp_path, broker, stack):
    """Starts a table with a stream of its own, and backs it up."""

    def start(table=(), replica=None, **sections):
        named = {"id": f"t{secrets.token_hex(4)}", **dict(table)}
        replica = replica or {"url": broker.url}
        live = stack.enter_context(LiveTable(tmp_path, table=named, replica=replica, **sections))
        live.id, live.backup = named["id"], tmp_path / "backup.db"
        live.fund("ada")
        succeed("backup", live.dir, live.backup)
        return live

    return start


def spare_for(live, **changes):
    """On another machine, with ports and a reader of its own."""
    (parent := live.folder.path.parent / "other").mkdir()
    own = ("shoe", "gateway", "staff", "operator")
    sections = {name: dict(keys) for name, keys in live.sections.items() if name not in own}
    spare = LiveTable(parent, publish=live.publish, **sections)
    spare.configure(**changes)
    shutil.rmtree(spare.folder.secrets)
    succeed("restore", live.backup, spare.dir)
    return spare


def test_a_remote_gateway_moves_to_the_spare_though_the_old_table_hangs(
    start, broker, stack, tmp_path
):
    old = start(publish=[{"kind": "nats", "url": broker.url}])
    remote = stack.enter_context(Gateway(tmp_path, broker.url, tables=[old.id])).until_ready()
    ada, local = (stack.enter_context(Client(each.feed)) for each in (remote, old))
    first = ada.hello(old.token("ada"))
    local.hello(old.token("ada"))
    coup = old.open().coup
    assert ada.bet(coup, id="before")["type"] == "accepted"

    old.process.send_signal(signal.SIGSTOP)  # As on a failing disk: its bridge lives on.
    stack.callback(old.process.send_signal, signal.SIGCONT)
    spare = stack.enter_context(spare_for(old))
    spare.do("checked")
    until(lambda: ada.bet(coup, id="before")["type"] == "accepted")
    sessions = spare.log.read_text().count("gateway_attached")
    spare.deal(BLACK_COULEUR)
    ada.next("settled")
    until(lambda: "gateway_unanswered" in old.log.read_text())
    spare.open()
    ada.next("betting_opened")
    numbers = [event["seq"] for event in ada.events]
    assert numbers == list(range(first["seq"] + 1, first["seq"] + 1 + len(numbers)))
    assert spare.log.read_text().count("gateway_attached") == sessions == 1

    old.process.send_signal(signal.SIGCONT)
    local.close_code()  # So that the page looks for the table again.
    assert not local.of_type("result", "settled")
    until(lambda: not is_listening(int(old.url.rpartition(":")[2])))
    assert "taken over" in old.status().stopped


def test_publishers_go_on_from_where_they_were_and_not_from_the_backup(start, stack):
    public, ledger = stack.enter_context(Receiver()), stack.enter_context(Receiver())
    old = start(publish=[public.block, ledger.block | {"events": "ledger", "name": "books"}])
    old.fund("bob")
    old.deal(BLACK_COULEUR)
    last = head(old.folder).seq
    public.wait_for(last)
    ledger.wait_for(2)

    def reached():
        news = recorded(old.folder, ev.PublishersReached)
        seqs = {key: at.seq for each in news for key, at in each.cursors.items()}
        return set(seqs.values()) == {last, 2}

    until(reached)
    old.fund("cy")  # Its answer shows that the replica has all before it.
    old.kill()
    sent = len(public.taken), len(ledger.taken)
    spare = stack.enter_context(spare_for(old))
    spare.do("checked")
    spare.open()
    spare.do("transfer", id="later", player="ada", cents=1)
    until(lambda: public.events[-1]["type"] == "betting_opened" and len(ledger.events) == 4)
    assert public.taken[sent[0]].event["seq"] == last + 1
    assert [post.event["seq"] for post in ledger.taken[sent[1] :]] in ([3, 4], [4])


def test_no_change_of_staff_is_acknowledged_until_the_replica_has_it(start, stack, tmp_path):
    (tmp_path / "nats").mkdir()
    broker = stack.enter_context(Broker(tmp_path / "nats"))
    live = start(replica={"url": broker.url})
    Roster(live.folder.staff).add("sue", "supervisor", PIN)
    live.line("sue")
    live.fund("bob")
    threads = stack.enter_context(ThreadPoolExecutor())
    broker.send_signal(signal.SIGSTOP)
    stack.callback(broker.send_signal, signal.SIGCONT)
    disabling = threads.submit(live.attempt, "enable", by="sue", step=0, person="claire", on=False)
    live.until(lambda view: view.stopped)
    assert live.attempt("enable", person="sue", on=False).code == "journal_stopped"
    assert Roster(live.folder.staff).require("sue").enabled
    assert not disabling.done() or disabling.result().code == "journal_stopped"
    broker.send_signal(signal.SIGCONT)
    reply = disabling.result(60)
    assert reply.ok != bool(Roster(live.folder.staff).require("claire").enabled)


def test_someone_who_was_disabled_stays_so_through_a_spare_that_never_knew_them(start, tmp_path):
    old, later = start(), tmp_path / "later.db"
    Roster(old.folder.staff).add("zoé", "supervisor", PIN)
    succeed("backup", old.dir, later)
    old.do("enable", person="zoé", on=False)
    old.kill()
    with spare_for(old) as spare:
        spare.do("new-shoe")
    assert "zoé is disabled" in succeed("restore", later, tmp_path / "third")


@needs_video
def test_a_clip_that_falls_due_in_a_stop_is_fetched_after_it(start, stack, tmp_path):
    (tmp_path / "nats").mkdir()
    broker = stack.enter_context(Broker(tmp_path / "nats"))
    server = stack.enter_context(MediaServer(tmp_path))
    stack.enter_context(filming(server))
    live = start(replica={"url": broker.url}, video=server.settings)
    live.open()
    live.do("cancel")
    broker.stop()
    film_for(server, server.stretches()[-1]["duration"] + 9)
    assert live.status().stopped
    assert not list(live.folder.clips.glob("*.mp4"))
    broker.start()
    until(lambda: recorded(live.folder, ev.ClipKept))


def test_a_spare_that_could_not_deal_leaves_the_table_alone(start):
    live = start()
    spare = spare_for(live, table={"currency": "CHF"})
    refused = croupier("serve", spare.dir)
    spare.unplug()
    assert (refused.returncode, "table.currency" in refused.stderr) == (1, True)
    assert live.attempt("transfer", id="after", player="ada", cents=1).ok


def test_an_approval_and_a_mute_outlast_the_machine_and_its_chat_does_not(start, stack):
    old = start(table={"second_person": True})
    ada = stack.enter_context(Client(old.feed))
    ada.hello(old.token("ada"))
    ada.send("chat", id="1", text="Bonsoir")
    until(lambda: json.loads(succeed("ctl", old.dir, "--as", "simon", "chat"))["data"]["lines"])
    old.do("mute", player="ada")
    old.open()
    old.do("close")
    *read, keyed = BLACK_COULEUR.split()
    old.scan(" ".join(read))
    old.do("card", card=keyed)
    assert old.attempt("confirm").code == "needs_approval"
    old.kill()

    spare = stack.enter_context(spare_for(old))
    spare.until(lambda view: view.shoe_online)
    spare.do("checked")
    assert spare.attempt("confirm").code == "needs_approval"
    spare.do("approve")
    spare.do("confirm")
    ada = stack.enter_context(Client(spare.feed))
    assert ada.hello(old.token("ada"))["player"]["muted"]

    # Erasing at the new table could not reach it there, and a spare never sweeps it.
    assert list(old.folder.chat.iterdir())
    assert "is now a spare" in succeed("restore", old.backup, old.dir)
    assert not list(old.folder.chat.glob("*"))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_the_replica_is_found_in_settings_of_any_encoding(start, tmp_path, encoding):
    live = start()
    settings = live.folder.settings
    settings.write_text(f"# Réglages\n{settings.read_text()}", encoding)
    succeed("backup", live.dir, tmp_path / "later.db")
    assert "is now a spare" in succeed("restore", tmp_path / "later.db", tmp_path / "spare")
