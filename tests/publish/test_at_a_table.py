"""Publishers beside a real table, through outages and restarts."""

import json
import os
import signal
import tomllib

from croupier.journal.reader import JournalReader
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, LiveTable, croupier, until
from tests.harness.broker import Broker
from tests.office.platform import Platform, bet, office_of
from tests.publish.manual import listings
from tests.publish.receiver import SILENCE, Receiver


def public(live):
    with JournalReader.open(live.folder.journal) as reader:
        return [json.loads(body) for _, body in reader.public(0, 1000)]


def shown(live):
    """What the screens are told of each publisher."""
    return {each.name: (each.lag, each.error) for each in live.status().health.publishers}


def caught_up(live):
    until(lambda: set(shown(live).values()) == {(0, None)})


def test_a_dead_publisher_delays_only_itself_and_its_lag_shows(tmp_path, receiver):
    dead = Receiver()
    with Receiver() as stuck:
        stuck.script.append(SILENCE)
        blocks = [
            dead.block | {"name": "dead"},
            stuck.block | {"name": "stuck", "timeout_s": 60},
            receiver.block | {"name": "well"},
        ]
        with LiveTable(tmp_path, publish=blocks) as live:
            live.deal(RED_COULEUR)
            events = public(live)
            assert receiver.wait_for(len(events)) == events
            refused = f"127.0.0.1:{dead.port} refused the connection"
            lags = {"dead": (len(events), refused), "stuck": (len(events), None), "well": (0, None)}
            until(lambda: shown(live) == lags)
            metrics = Platform(live).metrics()
            assert metrics["croupier_publisher_lag", "dead"] == len(events)
            assert [metrics["croupier_publisher_failing", name] for name in lags] == [1, 0, 0]
            with dead:
                assert dead.wait_for(len(events)) == events


def test_nothing_is_skipped_whatever_is_killed(tmp_path, receiver):
    with Receiver() as books:
        blocks = [receiver.block, books.block | {"events": "ledger"}]
        with LiveTable(tmp_path, publish=blocks) as live:
            for kill in (lambda: office_of(live).kill(), lambda: (live.kill(), live.start())):
                receiver.script.append(SILENCE)
                books.script.append(SILENCE)
                live.fund("ada", 10_00)
                live.open()
                bet(live, "ada", {"on": "red", "stake": 2_00})
                live.deal(RED_COULEUR)
                until(lambda: not receiver.script and not books.script)
                kill()
                assert receiver.wait_for(len(public(live))) == public(live)
            got = [(entry["seq"], entry["type"], entry["balance"]) for entry in books.wait_for(6)]
    assert got == [
        (1, "transfer", 10_00),
        (2, "stake", 8_00),
        (3, "settlement", 12_00),
        (4, "transfer", 22_00),
        (5, "stake", 20_00),
        (6, "settlement", 24_00),
    ]


def test_nats_is_stopped_and_restarted_in_mid_shoe(tmp_path):
    with Broker(tmp_path) as broker, LiveTable(tmp_path, publish=[broker.block]) as live:
        live.deal(RED_COULEUR)
        for how, cards in ((signal.SIGTERM, BLACK_COULEUR), (signal.SIGKILL, REFAIT)):
            broker.wait_for(len(public(live)))
            broker.stop(how)
            live.deal(cards)
            until(lambda: all(shown(live)["nats"]))
            broker.start()
        assert broker.wait_for(len(public(live))) == public(live)
        caught_up(live)
    assert all(json.loads(line) for line in live.log.read_text().splitlines())


def test_after_a_restore_the_new_epoch_follows_under_new_ids(tmp_path, receiver):
    with LiveTable(tmp_path, publish=[receiver.block]) as live:
        live.deal(RED_COULEUR)
        assert croupier("backup", live.dir, tmp_path / "backup").returncode == 0
        live.deal(BLACK_COULEUR)
        forgotten = receiver.wait_for(len(public(live)))
        live.stop()
        assert croupier("restore", tmp_path / "backup", live.dir, "--backup-only").returncode == 0
        live.start()
        news = [event for event in public(live) if event["epoch"] > 1]
        assert receiver.wait_for(len(forgotten + news)) == forgotten + news
    assert news[0]["type"] == "table_restored"
    assert news[0]["seq"] < forgotten[-1]["seq"]


def test_the_manuals_publisher_installs_and_gets_every_event(tmp_path, monkeypatch):
    project = tomllib.loads(listings("pyproject.toml")[0])["project"]
    ((group, points),) = project["entry-points"].items()
    # Laid out as an installer does, with no need of a package index.
    (info := tmp_path / "site/tofile-1.0.dist-info").mkdir(parents=True)
    (info.parent / "tofile.py").write_text(listings("tofile.py")[0])
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: tofile\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\nfile = {points['file']}\n")
    monkeypatch.setenv("PYTHONPATH", str(info.parent), prepend=os.pathsep)

    live = LiveTable(tmp_path, publish=[{"kind": "file"}])
    refusal = croupier("serve", live.dir)
    assert refusal.returncode == 1
    assert refusal.stderr.endswith("publish.1 is wrong: it takes one setting, path.\n")
    live.publish[0]["path"] = "out/events.jsonl"
    live.configure()
    with live:
        live.deal(RED_COULEUR)
        fault = (len(public(live)), "events.jsonl: No such file or directory")
        until(lambda: shown(live) == {"file": fault})
        (live.folder.path / "out").mkdir()
        caught_up(live)
    lines = (live.folder.path / "out/events.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == public(live)
