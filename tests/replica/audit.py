"""What everyone was told during a `Night`, held against the journal of the table that ended it."""

import json
from collections import Counter

from croupier.journal.reader import JournalReader
from croupier.table import events as ev
from simulators.night.model import Model
from tests.harness import croupier
from tests.replica.night import FUNDS, CasinoPlayer


class Audit:
    def __init__(self, night):
        self._night, self._published = night, night.studio.events()
        with JournalReader.open(night.table.folder.journal) as journal:
            self.public = [json.loads(body) for _, body in journal.public(0, 10**9)]
            self.slips, self.transfers, self._settled, self._ordered = (
                [entry.event for entry in journal.entries(0, kind)]
                for kind in (ev.SlipAccepted, ev.Transferred, ev.Settled, ev.PaymentsOrdered)
            )
        self.results = {each["coup"]: each for each in self.public if each["type"] == "result"}

    def lost(self):
        """How many things of each kind were shown, acknowledged or paid, and are not in it."""
        night, lost = self._night, Counter()
        slips = {(each.player, each.id) for each in self.slips}
        public = {each["seq"]: each for each in self.public}
        for player in night.players:
            lost["events"] += sum(public.get(each["seq"]) != each for each in _events(player))
            lost["slips"] += len(_acknowledged(player) - slips)
        lost["published events"] = sum(public.get(each["seq"]) != each for each in self._published)
        transfers = {each.id: (each.cents, each.balance) for each in self.transfers}
        lost["transfers"] = len(night.cashier.receipts.items() - transfers.items())
        rounds = {payment.round for each in self._ordered for payment in each.payments}
        lost["casino's rounds"] = len(night.casino.ledger.rounds.keys() - rounds)
        return +lost

    def wrong_balances(self):
        """By how much each differs from a model's, which shares no code with the table."""
        night, model = self._night, Model()
        for coup in self.results:
            model.slips = {slip.player: slip.bets for slip in self.slips if slip.coup == coup}
            model.result(coup, night.dealer.cards[coup])
        guests = [each for each in night.players if isinstance(each, CasinoPlayer)]
        model.surrender([each.account for each in guests], max(self.results, default=0))
        wrong = {}
        for player in night.players:
            if isinstance(player, CasinoPlayer):
                held = night.casino.ledger.balance(player.name, "EUR")
            else:
                held = night.table.balance(player.name)
            wrong[player.account] = held - FUNDS - model.balance(player.account)
        paid_in = sum(cents for cents, _ in night.cashier.receipts.values())
        wrong[night.cashier.account] = night.table.balance(night.cashier.account) - paid_in
        return {account: cents for account, cents in wrong.items() if cents}

    def require_all_is_well(self):
        night = self._night
        assert self.lost() == {}
        assert self.wrong_balances() == {}
        assert night.casino.ledger.breaches == []
        assert night.cashier.faults == []
        paid = Counter((each.coup, one.player) for each in self._settled for one in each.payouts)
        assert set(paid.values()) == {1}

        assert len({each["epoch"] for each in self.public}) == 1
        dealt = {coup: cards for coup, cards in night.dealer.cards.items() if cards}
        assert {c: tuple(r["black"] + r["red"]) for c, r in self.results.items()} == dealt
        for player in night.players:
            assert player.faults == []
            assert _events(player) == self.public
            assert _acknowledged(player) == {
                (each.player, each.id) for each in self.slips if each.player == player.account
            }
        assert {each["seq"] for each in self._published} == {e["seq"] for e in self.public}
        assert night.casino.calls["bet"]
        verified = croupier("verify", night.table.dir)
        assert verified.returncode == 0, verified.stdout + verified.stderr

    def __str__(self):
        night = self._night
        return (
            f"{len(self.results)} coups, {len(self.slips)} slips, {len(self.public)} events, "
            f"{len(night.cashier.receipts)} transfers, {len(night.casino.ledger.rounds)} casino's "
            f"rounds, {night.dealer.keyed} cards keyed in"
        )


def _events(player):
    return [each for each in player.heard if "seq" in each and each["type"] != "state"]


def _acknowledged(player):
    return {(player.account, each["id"]) for each in player.told("accepted")}
