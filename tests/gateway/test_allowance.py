import asyncio

import pytest

from croupier.game.bets import Bet
from croupier.gateway.allowance import PlayerAllowances
from croupier.gateway.bounds import Bounds
from croupier.table.commands import PlaceSlip

BOUNDS = Bounds(burst=2, messages_per_s=100, connections=3)


class Sender:
    """One player's connection, and what became of its slips."""

    def __init__(self):
        self.heard_at = asyncio.get_running_loop().time()
        self.refused, self.forwarded = [], asyncio.Queue()
        self.allowances = PlayerAllowances(BOUNDS, lambda _, s: self.forwarded.put_nowait(s.id))
        self.allowances.enter("ada", self.heard_at)

    def send(self, refusal):
        self.refused.append(refusal.id)

    def place(self, ids):
        """An id that starts with w is a withdrawal's."""
        for id in ids.split():
            bets = () if id.startswith("w") else (Bet("red", 10_00),)
            self.allowances["ada"].place(self, PlaceSlip("ada", id, 1, bets))


@pytest.mark.parametrize(
    ("sent", "late", "refused"),
    [
        ("c d e", "e", "c d"),
        ("c w d e", "w e", "c d"),
        ("w1 c w2 w3", "w3", "w1 c w2"),
    ],
)
async def test_beyond_the_allowance_the_latest_slip_and_withdrawal_wait(sent, late, refused):
    ada = Sender()
    ada.place(f"a b {sent}")
    assert (ada.forwarded.qsize(), ada.refused) == (2, refused.split())
    assert not ada.allowances["ada"].spend_on_dispute(ada.heard_at)
    ada.allowances.leave("ada")
    expected = ["a", "b", *late.split()]
    assert [await ada.forwarded.get() for _ in expected] == expected
    waited_s = asyncio.get_running_loop().time() - ada.heard_at
    assert waited_s >= 0.99 * len(late.split()) / BOUNDS.messages_per_s


async def test_an_absent_player_is_remembered_until_their_allowance_is_full():
    ada = Sender()
    ada.place("a b")
    ada.allowances.leave("ada")
    ada.allowances.expire(ada.heard_at + 0.019)
    assert len(ada.allowances) == 1
    ada.allowances.expire(ada.heard_at + 0.021)
    assert len(ada.allowances) == 0


def test_only_so_many_absent_players_are_remembered():
    allowances = PlayerAllowances(BOUNDS, print)
    for player in "abcdefgh":
        allowances.enter(player, 0)
        allowances.leave(player)
    assert len(allowances) == BOUNDS.connections
