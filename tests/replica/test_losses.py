"""Machines are lost, cut off and paused, while a croupier deals, players bet and a casino pays."""

import os
import random
import signal
import time
from collections import Counter

import pytest

from tests.harness import croupier, until
from tests.harness.broker import Broker, Cluster
from tests.replica.audit import Audit
from tests.replica.night import Night

LOSSES = int(os.environ.get("CROUPIER_TEST_LOSSES", "4"))
SEED = int(os.environ.get("CROUPIER_TEST_SEED", "1"))
LOSSES_A_BACKUP = 10


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as broker:
        yield broker


def finish(night):
    night.wait_for("result")
    night.close_the_table()
    audit = Audit(night)
    audit.require_all_is_well()
    print(audit)


@pytest.mark.timeout(300 + 30 * LOSSES)
def test_no_loss_of_the_folder_loses_anything_or_pays_twice(tmp_path, broker):
    dice, tally = random.Random(SEED), Counter()
    with Night(tmp_path, url=broker.url) as night:
        for loss in range(1, LOSSES + 1):
            if is_following := loss % 2 == 0:
                night.spare.restore(night.backup)
                night.spare.follow()
            night.wait_for("cards" if dice.random() < 0.5 else "betting_opened")
            if loss % LOSSES_A_BACKUP == 3:
                night.back_up()
            time.sleep(dice.uniform(0, 0.6))
            night.table.lose()
            tally[f"in phase {night.dealer.view.phase}"] += 1
            if not is_following:
                night.spare.restore(night.backup)
            if loss % 5 == 4:
                night.spare.launch()
                time.sleep(dice.uniform(0, 0.8))
                night.spare.lose()
                night.spare.restore(night.backup)
                tally["and its spare too, while that took over"] += 1
            night.take_over()
        finish(night)
    print(f"lost the folder {LOSSES} times: {dict(tally)}")


@pytest.mark.timeout(600)
def test_a_cluster_loses_its_leader_and_then_the_table_too(tmp_path):
    with Cluster(tmp_path) as cluster, Night(tmp_path, url=cluster.url) as night:
        night.spare.restore(night.backup)
        night.spare.follow()
        night.wait_for("accepted")
        (first := cluster.leader()).stop(signal.SIGKILL)
        cluster.leader()
        night.wait_for("result")
        first.start()
        cluster.until_whole()
        night.wait_for("accepted")
        cluster.leader().send_signal(signal.SIGSTOP)  # A machine that is lost closes no socket.
        night.table.lose()
        night.take_over()
        finish(night)


def test_a_paused_table_that_wakes_after_a_takeover_shows_and_pays_nothing(tmp_path, broker):
    with Night(tmp_path, url=broker.url) as night:
        old, movers = night.table, night.players[::2]
        night.wait_for("result")
        night.wait_for("accepted")
        old.signal_all(signal.SIGSTOP)
        night.spare.restore(night.backup)
        night.take_over()
        night.send_to_table(movers)
        night.wait_for("result", movers)

        # The cashier and the other players are still connected to it, and a card is waiting.
        old.send("AS")
        old.signal_all(signal.SIGCONT)
        old.until(lambda view: view.replica.replaced and view.stopped)
        assert not old.attempt("transfer", id="late", player="house-0", cents=-1_00).ok
        night.wait_for("result", movers)
        # Its bridge is still on the studio's NATS, where a gateway must find only the spare.
        night.gateway.kill()
        night.gateway.start()
        for kind in ("accepted", "result"):
            night.wait_for(kind, night.remote_players)
        old.stop()
        restarted = croupier("serve", old.dir)
        assert restarted.returncode == 1
        assert "restore" in restarted.stderr
        finish(night)


def lose_the_table_while_it_is_cut_off(night, broker, meanwhile):
    night.wait_for("result")
    broker.send_signal(signal.SIGSTOP)
    meanwhile()
    night.table.lose()
    broker.stop(signal.SIGKILL)
    broker.start()
    night.spare.restore(night.backup)


def test_a_table_that_is_lost_while_cut_off_has_shown_nothing_more(tmp_path, broker):
    with Night(tmp_path, url=broker.url) as night:
        lose_the_table_while_it_is_cut_off(
            night, broker, lambda: night.table.until(lambda view: view.stopped)
        )
        night.take_over()
        finish(night)


def test_the_audit_finds_what_a_table_that_does_not_wait_loses(tmp_path, broker):
    def play_on():
        receipts = len(night.cashier.receipts)
        for kind in ("betting_opened", "accepted", "result"):
            night.wait_for(kind)
        until(lambda: len(night.cashier.receipts) > receipts + 1)
        night.wait_until_published(max(each.seq for each in night.players))
        night.cashier.closing.set()
        night.dealer.leaving.set()

    with Night(tmp_path, url=broker.url, wait=False) as night:
        lose_the_table_while_it_is_cut_off(night, broker, play_on)
        night.take_over()
        audit = Audit(night)
        kinds = {"events", "published events", "slips", "transfers", "casino's rounds"}
        assert audit.lost().keys() == kinds
        assert audit.wrong_balances()
        assert night.table.status().recovery == "renumber"
