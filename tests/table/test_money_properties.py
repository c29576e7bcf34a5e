"""Random play, with refaits, prison, voids and restarts made common."""

from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.wire.private import Accepted
from simulators.night.model import Model
from tests import harness
from tests.harness import REFAIT, Table

PLAYERS = ("ada", "bob", "cy")
DECIDED = [harness.RED_COULEUR, harness.RED_INVERSE, harness.BLACK_COULEUR, harness.BLACK_INVERSE]
ENDINGS = st.sampled_from([REFAIT, REFAIT, REFAIT, harness.TIE_35, "", *DECIDED])
STAKES = st.sampled_from([2_00, 4_00, 8_00, 16_00, 33_00])
EVEN = st.builds(
    lambda on, stake, kind: Bet(on, stake, insured=kind == 0, prison=kind > 1),
    st.sampled_from(["red", "black", "couleur", "inverse"]),
    STAKES,
    st.integers(0, 3),
)
TIES = st.sampled_from([Bet("apres", 3_00), Bet("exact", 2_00, total=31)])
SLIPS = st.tuples(st.sampled_from(PLAYERS), st.lists(EVEN | EVEN | TIES, max_size=3))
COUPS = st.fixed_dictionaries(
    {
        "slips": st.lists(SLIPS, max_size=5),
        "cards": ENDINGS,
        "restart": st.booleans(),
        "cash_out": st.sampled_from([None, None, None, *PLAYERS]),
        "revisions": st.lists(st.tuples(st.integers(0, 4), ENDINGS), max_size=2),
    }
)
NIGHTS = st.lists(COUPS, min_size=3, max_size=12)


def end_coup(table, cards):
    table.deal(cards) if cards else table.do("void", reason="x")


def play(table, model, night):
    """Returns what was accepted in each coup: its slips, and the cash-out that followed."""
    accepted = []
    for player in PLAYERS:
        table.fund(player, 150_00)
        model.transfer(player, 150_00)
    for number, coup in enumerate(night, start=1):
        table.do("open")
        for player, bets in coup["slips"]:
            if isinstance(table.bet(player, *bets), Accepted):
                model.slips[player] = bets
        slips, paid_out = dict(model.slips), None
        if coup["restart"]:
            table.restart()
            table.do("checked")
        end_coup(table, coup["cards"])
        model.result(number, coup["cards"].split())
        if player := coup["cash_out"]:
            receipt = table.attempt("cash-out", id=f"out{number}", player=player)
            if not isinstance(receipt, RefusedError):
                model.cash_out(player, -receipt.cents)
                table.fund(player, 80_00)
                model.transfer(player, 80_00)
                paid_out = player, 80_00 + receipt.cents
        accepted.append((slips, paid_out))
        for back, cards in coup["revisions"]:
            revise(table, model, max(1, number - back), cards.split())
        check(table, model)
    return accepted


def revise(table, model, coup, cards):
    name, fields = ("correct", {"cards": cards}) if cards else ("void", {})
    reply = table.attempt(name, coup=coup, reason="x", **fields)
    if isinstance(reply, RefusedError):
        assert reply.code in ("no_change", "out_of_turn", "does_not_fit")
    else:
        model.result(coup, cards)


def check(table, model):
    books = table.state.money.books[""]
    balances = sum(table.balance(player) for player in PLAYERS)
    assert balances + books.cashier + books.house + books.prison + books.stakes == 0
    for player in PLAYERS:
        view = table.player(player)
        assert (view.balance, view.cap) == (model.balance(player), model.cap(player))
        assert [(each.on, each.stake) for each in view.prison] == model.in_prison(player)


@settings(max_examples=200)
@given(NIGHTS)
def test_money_is_conserved_and_every_balance_matches_a_plain_model(night):
    table = Table()
    with table.journal:
        play(table, Model(), night)
        audit(table.journal)


@settings(max_examples=150)
@given(NIGHTS)
def test_corrections_come_to_the_same_as_dealing_the_corrected_coups(night):
    table, twin, model = Table(), Table(), Model()
    with table.journal, twin.journal:
        accepted = play(table, model, night)
        # Slips stand unchecked, so the twin lends a float and forgets who has doubled up.
        loan = 10**9
        for player in PLAYERS:
            twin.fund(player, 150_00 + loan)
        for number, (slips, paid_out) in enumerate(accepted, start=1):
            twin.do("open")
            for player, bets in slips.items():
                twin.state.money.accounts[player].losses = ()
                assert isinstance(twin.bet(player, *bets), Accepted)
            end_coup(twin, " ".join(model.cards[number]))
            if paid_out:
                player, cents = paid_out
                receipt = twin.do("cash-out", id=f"out{number}", player=player)
                twin.fund(player, cents - receipt.cents)
        for player in PLAYERS:
            assert table.balance(player) == twin.balance(player) - loan
            assert table.player(player).prison == twin.player(player).prison
