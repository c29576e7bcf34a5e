from itertools import accumulate
from random import Random

from croupier.alarms.detectors import edge
from croupier.alarms.detectors.edge import FollowerWatch, StakeWatch, turned_edges
from croupier.alarms.findings import summary
from croupier.game.odds import remaining_after, ties_of
from tests.alarms.saving import is_plain_json, reloaded


def test_a_fresh_shoe_and_a_spent_one_favour_nobody():
    assert not turned_edges(1, 312, ties_of(remaining_after(())).edges())
    assert not turned_edges(1, 5, ties_of({"AS": 5}).edges())


def test_a_turned_edge_is_found_for_apres_and_for_the_best_exact_total():
    exact, apres = turned_edges(7, 12, ties_of({"KS": 6, "QH": 6}).edges()).values()
    assert summary(apres) == "With 12 cards left in shoe 7, Après favours the player by 800.00%."
    assert (exact.key, exact.evidence["bet"]) == ("player_edge:7:exact", "exact_40")
    assert is_plain_json(exact)


AGAINST, WITH = {"apres": 0.01, "exact_40": 0.2}, {"apres": -0.01, "exact_40": 0.2}


def test_stakes_that_rise_with_the_edge_are_reported_once_a_shoe():
    watch = StakeWatch()
    assert watch.add_stakes(1, AGAINST, "", {"apres": 5_00}) == []
    assert watch.add_stakes(1, WITH, "", {"apres": 10_00}) == []
    (finding,) = watch.add_stakes(1, WITH, "", {"apres": 11_00})
    assert (finding.evidence["staked_cents"], finding.evidence["usual_cents"]) == (11_00, 5_00)
    assert is_plain_json(finding)
    assert reloaded(watch).add_stakes(1, WITH, "", {"apres": 40_00}) == []
    assert watch.add_stakes(2, WITH, "", {"apres": 40_00})


def test_stakes_on_a_bet_that_the_edge_does_not_favour_follow_nothing():
    assert StakeWatch().add_stakes(1, WITH, "", {"exact_40": 40_00}) == []


def test_stakes_are_compared_within_one_currency_and_a_few_shoes():
    watch = StakeWatch()
    watch.add_stakes(1, AGAINST, "yen", {"apres": 900_00})
    assert watch.add_stakes(1, WITH, "euros", {"apres": 9_00})
    assert watch.add_stakes(5, WITH, "yen", {"apres": 900_00}) == []
    assert watch.add_stakes(6, WITH, "yen", {"apres": 900_00})


def play(habits, shoes):
    """The edge wanders further from its start as the shoe runs down, as the real one does."""
    random, watch, found = Random(1), FollowerWatch(), []
    for shoe in range(1, shoes + 1):
        steps = (random.gauss(0, 0.0005 * coup) for coup in range(26))
        for coup, house_edge in enumerate(accumulate(steps, initial=0.0136)):
            stakes = {player: habit(coup, house_edge) for player, habit in habits.items()}
            found += watch.add_coup(shoe, {"apres": house_edge}, stakes)
        watch = reloaded(watch)
    return watch, found


def test_only_the_player_who_follows_the_edge_is_reported():
    random = Random(2)
    habits = {
        "counter": lambda _, house_edge: 40_00 * (house_edge < 0),
        "steady": lambda *_: 5_00,
        "late": lambda coup, _: 40_00 * (coup > 20),
        "whim": lambda *_: random.choice([0, 2_00, 40_00]),
        "wrong": lambda _, house_edge: 40_00 * (house_edge > 0),
    }
    _, found = play(habits, shoes=60)
    assert {finding.evidence["player"] for finding in found} == {"counter"}
    assert summary(found[0]).startswith("counter placed 100% of their Après stakes on the ")
    assert len({finding.key for finding in found}) == len(found)
    assert is_plain_json(found[0])


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(edge, "MOST_PLAYERS", 3)
    habits = dict.fromkeys("abcdef", lambda _, house_edge: 2_00 * (house_edge < 0))
    watch, _ = play(habits, shoes=110)
    for _ in range(100):
        watch.add_coup(111, {"apres": 0.01}, dict.fromkeys("uvwxyz", 2_00))
    assert (len(watch.earlier), len(watch.gains), len(watch.stakes)) == (100, 40, 3)
    assert len(watch.suspicions) <= 3
