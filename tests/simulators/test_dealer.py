"""The dealer against the real codecs and the table's real core, with no port and no clock."""

import contextlib
from collections import Counter

import pytest

from croupier.errors import RefusedError
from croupier.server.core import GivenCommand
from croupier.table import commands as cmd
from drivers.reading import Reading
from simulators.dealer.hands import Hands
from simulators.dealer.moves import Truth, is_by_eye, needs_supervisor, next_move
from simulators.shoe.cards import Shoe
from simulators.shoe.devices import DEVICES, Send, make_device
from simulators.shoe.faults import Fault, FaultDice, Pause, Scanner
from tests.drivers.support import codec
from tests.harness import CROUPIER, REFAIT, SUPERVISOR, Table


@pytest.fixture
def table():
    with contextlib.closing(Table()) as made:
        yield made


class Bench:
    def __init__(self, table, protocol, rate, kinds=(), seed=1):
        self.table, self.now, self.given, self.by_eye = table, 0, Counter(), 0
        self.device, self.codec = make_device(protocol, seed), codec(protocol)
        dice, continuous = FaultDice(seed, rate, kinds), table.state.rules.continuous
        self.hands = Hands(Shoe(seed), Scanner(self.device, seed), dice, continuous=continuous)

    def deal(self):
        """One coup. Returns its true cards."""
        refusal = ""
        for _ in range(200):
            view = self.table.view
            move = next_move(view, self.hands.truth, refusal)
            if acts := self.hands.slip(move):
                self.perform(acts)
            elif move == "draw":
                self.perform(self.hands.draw())
            elif not (refusal := self.give(move, view)) and isinstance(move, cmd.Confirm):
                return list(self.hands.truth.cards)
        raise AssertionError(f"stuck on {move} ({refusal}): {view} {self.hands.truth}")

    def give(self, command, view):
        actor = SUPERVISOR if needs_supervisor(command, view) else CROUPIER
        reply = self.table.step(commands=[GivenCommand(0, actor, command, view.step)]).replies[0][1]
        if isinstance(reply, RefusedError):
            return reply.code
        self.given[command.name] += 1
        self.by_eye += is_by_eye(command, view)
        self.hands.did(command, self.table.view)
        return ""

    def perform(self, acts):
        for act in acts:
            if isinstance(act, Send):
                self.send(act)
            elif isinstance(act, Pause):
                self.now += act.seconds
            elif act.connected:
                self.table.hear(Reading("online"))
            else:
                self.table.hear(*self.codec.closed(self.now), Reading("offline"))
        self.now += 2
        self.table.hear(*self.codec.tick(self.now))

    def send(self, send):
        for data in (send.data, send.resend, send.resend):
            readings = self.codec.feed(data, self.now)
            if send.resend and not any(each.reply for each in readings):
                self.now += 0.25
                readings += self.codec.tick(self.now)
            self.table.hear(*readings)
            verdicts = self.device.hear(b"".join(each.reply for each in readings))
            if "ack" in verdicts or not send.resend:
                return


def results(table):
    return [each["black"] + each["red"] for each in table.published("result")]


@pytest.mark.parametrize("protocol", DEVICES)
def test_every_result_is_the_true_cards_when_one_card_in_four_goes_wrong(table, protocol):
    bench = Bench(table, protocol, rate=0.25)
    assert [bench.deal() for _ in range(120)] == results(table)
    assert {"card", "dismiss", "rescanned", "checked", "burn", "new-shoe"} <= set(bench.given)


@pytest.mark.parametrize(
    ("protocol", "fault", "cures"),
    [
        ("line", Fault.DOUBLE_SCAN, {"dismiss"}),
        ("line", Fault.DROPPED, {"card"}),
        ("line", Fault.NO_READ, {"card", "rescanned"}),
        ("beetek", Fault.DOUBLE_SCAN, {"correct", "burn"}),
        ("beetek", Fault.FOREIGN, {"dismiss"}),
        ("beetek", Fault.UNPLUGGED, {"card", "checked"}),
        ("ssi", Fault.FLIPPED_BIT, {"checked"}),
        ("ssi", Fault.LOST_ACK, set()),
        ("ssi", Fault.SPLIT, set()),
        ("angel-eye", Fault.DROPPED, {"card", "checked"}),
        ("angel-eye", Fault.MERGED, set()),
        ("angel-eye", Fault.OVERDRAW, {"burn"}),
        ("angel-eye", Fault.EARLY_DRAW, {"burn"}),
    ],
)
def test_each_fault_is_cleared_as_a_croupier_would(table, protocol, fault, cures):
    bench = Bench(table, protocol, 0.1, [fault])
    assert [bench.deal() for _ in range(20)] == results(table)
    routine = {"new-shoe", "open", "close", "confirm", "count-repeat"}
    assert set(bench.given) - routine == cures


@pytest.mark.parametrize(
    ("protocol", "unseen"),
    [
        ("line", {"dropped", "flipped-bit"}),
        ("beetek", {"dropped", "flipped-bit", "double-scan"}),
        ("ssi", {"dropped", "double-scan"}),
        ("angel-eye", {"dropped", "double-scan"}),
    ],
)
def test_only_the_faults_that_the_manual_lists_go_without_a_warning(protocol, unseen):
    def needs_the_eye(fault):
        with contextlib.closing(Table()) as table:
            bench = Bench(table, protocol, 0.2, [fault])
            coups = 200 if fault is Fault.FLIPPED_BIT else 12
            return any(bench.deal() and bench.by_eye for _ in range(coups))

    assert set(filter(needs_the_eye, Fault)) == unseen


def test_faults_do_not_change_the_cards_of_a_seed():
    def cards(rate):
        with contextlib.closing(Table()) as table:
            bench = Bench(table, "ssi", rate, [Fault.NO_READ, Fault.NOISE])
            return [bench.deal() for _ in range(10)]

    assert cards(0) == cards(0.3)


def test_a_continuous_shuffler_never_needs_a_new_shoe():
    with contextlib.closing(Table(continuous=True)) as table:
        bench = Bench(table, "line", 0.05)
        assert [bench.deal() for _ in range(60)] == results(table)
    assert bench.given["new-shoe"] == 1
    assert bench.given["void"] == 0


def test_a_seventh_copy_voids_the_coup(table):
    table.close_betting()
    table.scan("AS " * 7)
    truth = Truth(table.view.shoe, table.view.coup, ("AS",) * 7)
    assert isinstance(next_move(table.view, truth), cmd.Void)


def test_a_coup_that_another_began_is_never_confirmed(table):
    table.close_betting()
    table.scan(REFAIT)
    assert isinstance(next_move(table.view, Truth()), cmd.Void)


def test_a_supervisors_pause_is_respected(table):
    table.do("pause")
    assert next_move(table.view, Truth()) == "wait"


def test_each_shoe_begins_with_its_opening_burn():
    with contextlib.closing(Table(opening_burn=20)) as table:
        bench = Bench(table, "line", rate=0)
        assert [bench.deal() for _ in range(120)] == results(table)
        burned = sum(len(each["cards"]) for each in table.published("burned"))
        assert burned == 20 * bench.given["new-shoe"]
