from itertools import accumulate
from random import Random

from croupier.alarms.detectors import edge
from croupier.alarms.detectors.edge import EdgeWatch, FollowerWatch
from croupier.game.odds import remaining_after, ties_of
from tests.alarms.saving import is_plain_json, reloaded


def test_a_fresh_shoe_and_a_spent_one_favour_nobody():
    assert EdgeWatch().before_coup(1, 312, ties_of(remaining_after(())).edges()) == []
    assert EdgeWatch().before_coup(1, 5, ties_of({"AS": 5}).edges()) == []


def test_a_turned_edge_is_reported_once_a_shoe():
    watch, edges = EdgeWatch(), ties_of({"KS": 6, "QH": 6}).edges()
    exact, apres = watch.before_coup(7, 12, edges)
    assert apres.summary == "With 12 cards left in shoe 7, Après favours the player by 800.00%."
    assert (exact.key, exact.evidence["bet"]) == ("player_edge:7:exact", "exact_40")
    assert is_plain_json(exact)
    assert reloaded(watch).before_coup(7, 12, edges) == []
    assert len(watch.before_coup(8, 12, edges)) == 2


def test_a_margin_lets_a_slight_advantage_pass():
    watch = EdgeWatch(margin=0.02)
    assert watch.before_coup(1, 90, {"apres": -0.01}) == []
    assert len(watch.before_coup(1, 80, {"apres": -0.03})) == 1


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
    assert found[0].summary.startswith("counter placed 100% of their Après stakes on the ")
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
