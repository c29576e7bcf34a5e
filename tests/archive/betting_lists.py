"""What must be true of any player's betting list, whatever has happened."""

from itertools import accumulate

from croupier.money.accounts import is_at_casino
from croupier.wire.queries.replies import Played
from tests.archive.archived import player


def whole_list(table, key, **search):
    """The newest first, from the slip in play."""
    in_play = table.ask("betting_list", player(key), **search).in_play
    return [in_play] * bool(in_play) + table.every("betting_list", "entries", player(key), **search)


def assert_adds_up(table, key, paid_to_casino=0, limit=3):
    entries = whole_list(table, key, limit=limit)[::-1]
    assert entries == whole_list(table, key, limit=200)[::-1]
    balances = [0, *accumulate(each.change for each in entries)]
    assert balances[-1] == table.balance(key) + paid_to_casino
    if is_at_casino(key):
        balances = [None] * len(balances)
    assert [each.balance_before for each in entries] == balances[:-1]
    assert [each.balance_after for each in entries] == balances[1:]

    played = [each for each in entries if isinstance(each, Played)]
    for each in played:
        own = sum(bet.returned - bet.stake - bet.premium for bet in each.bets)
        assert own + sum(it.returned for it in each.prisoners) == each.change + each.corrected
    sent = [
        (each.coup.coup, bet.release.coup, bet.on, bet.stake, bet.release.fate)
        for each in played
        for bet in each.bets
        if bet.release and bet.release.coup
    ]
    assert sent == [
        (it.coup, each.coup.coup, it.on, it.stake, it.fate)
        for each in played
        for it in each.prisoners
    ]
