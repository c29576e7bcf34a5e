"""How long each statistical alarm takes to find its fault, and how often honest play trips it.

Seeded shoes are dealt by the real rules to the usual cut and fed to the real detectors. A fault
begins after a spell of honest play, and its delay is counted from then to the first finding. Each
fault is shown beside the same detector at an honest table.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, pairwise
from math import inf
from random import Random
from typing import Final, TypeAlias

from croupier.alarms.detectors.decks import DeckWatch, SetsWatch
from croupier.alarms.detectors.edge import FollowerWatch, StakeWatch, turned_edges
from croupier.alarms.detectors.order import OrderWatch
from croupier.alarms.detectors.rates import CroupierWatch, ReaderWatch, SupervisorWatch
from croupier.game.cards import DECK, DECKS, Card
from croupier.game.coup import Coup
from croupier.game.odds import remaining_after, ties_of
from croupier.game.simulation import deal_shoe

FULL: Final = DECK * DECKS
CARDS_A_SHOE: Final = 265
COUPS_A_SHOE: Final = 27

PricedShoe: TypeAlias = list[tuple[Coup, dict[str, float]]]
# A player's Après stake, from the coup's place in the shoe, its edge and the coup before.
Habit: TypeAlias = Callable[[int, float, Coup | None], int]


def main(quick: bool = False) -> None:
    scale = 0.1 if quick else 1
    _decks(Random(1), shoes=int(10_000 * scale), trials=int(200 * scale))
    _order(Random(2), shoes=int(2_000 * scale), trials=int(100 * scale))
    _sets(Random(7), shoes=int(10_000 * scale), trials=int(200 * scale))
    priced = _price(Random(3), shoes=60 if quick else 200)
    _edge(priced)
    _stakes(Random(8), priced)
    _followers(Random(4), priced, players=int(500 * scale), trials=int(50 * scale))
    _reader(Random(5), shoes=int(5_000 * scale), trials=int(100 * scale))
    _croupiers(Random(6), shoes=int(10_000 * scale), trials=int(100 * scale))
    _supervisors(Random(9), shoes=int(10_000 * scale), trials=int(100 * scale))


def _decks(random: Random, shoes: int, trials: int) -> None:
    print("Missing and extra cards")
    for label, short in (("honest", False), ("honest, half the shoes cut short", True)):
        watch = DeckWatch()
        alarms = sum(len(watch.add_shoe(n, _seen(random, FULL, short))) for n in range(shoes))
        _print_alarms(label, alarms, shoes, "shoes", target=1 / 1000)
    for label, change, within, stride, short in (
        ("five missing", -5, 10, 1, False),
        ("two missing", -2, None, 1, False),
        ("one missing", -1, 30, 1, False),
        ("one too many", +1, None, 1, False),
        ("five missing, one of two sets", -5, None, 2, False),
        ("one missing, one of two sets", -1, None, 2, False),
        ("five missing, half cut short", -5, None, 1, True),
        ("one missing, half cut short", -1, None, 1, True),
    ):
        runs = [_deck_trial(random, change, stride, short=short) for _ in range(trials)]
        _print_trials(label, runs, within)


def _sets(random: Random, shoes: int, trials: int) -> None:
    print("Missing cards, where sets of decks are named")
    watch = SetsWatch()
    alarms = sum(len(watch.add_shoe(n, _seen(random, FULL), "ABC"[n % 3])) for n in range(shoes))
    _print_alarms("honest, three sets", alarms, shoes, "shoes", target=1 / 1000)
    for label, change in (("five", -5), ("one", -1)):
        for sets in (1, 2, 3):
            runs = [_deck_trial(random, change, sets, named=True) for _ in range(trials)]
            _print_trials(f"{label} missing, one of {sets} named", runs)
    # Few of these end, and each of the others runs its full length.
    runs = [_deck_trial(random, -5, 3) for _ in range(trials // 10)]
    _print_trials("five missing, one of 3 unnamed", runs)


def _print_trials(label: str, runs: list[tuple[float, float]], within: int | None = None) -> None:
    _print_delays(label, [delay for delay, _ in runs], "shoes", within)
    print(f"{'':38}{sum(named for _, named in runs) / len(runs):.0%} of the cards named")


def _deck_trial(
    random: Random, change: int, sets: int, *, short: bool = False, named: bool = False
) -> tuple[float, float]:
    """The sets take turns, and the first of them is faulty."""
    shuffled = random.sample(FULL, len(FULL))
    culprits = shuffled[: abs(change)]
    faulty = shuffled + culprits if change > 0 else shuffled[len(culprits) :]
    watch = SetsWatch()
    for shoe in range(-10, 500):
        decks = FULL if shoe < 0 or shoe % sets else faulty
        id_ = str(shoe % sets) if named else None
        findings = watch.add_shoe(shoe, _seen(random, decks, short), id_)
        if findings and shoe >= 0:
            cards = findings[0].evidence["cards"]
            return shoe + 1, sum(card in cards for card in culprits) / len(culprits)
    return inf, 0


def _seen(random: Random, decks: Sequence[Card], short: bool = False) -> list[Card]:
    coups = deal_shoe(random, decks)
    if short and random.random() < 0.5:
        coups = coups[: random.randrange(1, len(coups))]
    return [card for coup in coups for card in coup.cards]


def _order(random: Random, shoes: int, trials: int) -> None:
    print("Factory order and repeats")
    watch = OrderWatch()
    alarms = sum(
        len(watch.add_card(shoe, card)) for shoe in range(shoes) for card in _seen(random, FULL)
    )
    _print_alarms("honest", alarms, shoes, "shoes")
    for name, new in (("new decks", True), ("the last shoe", False)):
        for riffles in range(4):
            delays = [_order_trial(random, new, riffles) for _ in range(trials)]
            _print_delays(f"{name}, riffles: {riffles}", delays, "cards")


def _order_trial(random: Random, new: bool, riffles: int) -> float:
    watch, last = OrderWatch(), random.sample(FULL, len(FULL))
    for card in last[:CARDS_A_SHOE]:
        watch.add_card(1, card)
    cards = list(FULL) if new else last
    for _ in range(riffles):
        cards = _riffle(random, cards)
    cut = random.randrange(len(cards))
    dealt = (cards[cut:] + cards[:cut])[:CARDS_A_SHOE]
    return _first((bool(watch.add_card(2, card)) for card in dealt), CARDS_A_SHOE)


def _riffle(random: Random, cards: list[Card]) -> list[Card]:
    """The Gilbert-Shannon-Reeds model."""
    hands = [random.getrandbits(1) for _ in cards]
    halves = iter(cards[: hands.count(0)]), iter(cards[hands.count(0) :])
    return [next(halves[hand]) for hand in hands]


def _price(random: Random, shoes: int) -> list[PricedShoe]:
    priced: list[PricedShoe] = []
    for _ in range(shoes):
        remaining = remaining_after(())
        priced.append([])
        for coup in deal_shoe(random):
            priced[-1].append((coup, ties_of(remaining).edges()))
            remaining.subtract(coup.cards)
    return priced


def _edge(priced: list[PricedShoe]) -> None:
    print("The edge turning to the player, in honest shoes")
    coups = [edges["apres"] for shoe in priced for _, edges in shoe]
    print(
        f"  Après favours the player on {sum(edge < 0 for edge in coups) / len(coups):.0%} of coups"
    )
    turned = [[turned_edges(0, 0, edges) for _, edges in shoe] for shoe in priced]
    for family in ("apres", "exact"):
        shoes = sum(any(family in coup for coup in shoe) for shoe in turned)
        print(f"  {family:<36}shown quietly in {shoes} of {len(priced)} shoes")


def _innocent(random: Random) -> dict[str, Habit]:
    return {
        "steady": lambda _place, _edge, _last: 5,
        "random": lambda _place, _edge, _last: random.choice((0, 2, 5, 10)),
        "rare": lambda _place, _edge, _last: 2 * (random.random() < 0.1),
        "late": lambda place, _edge, _last: 10 * (place + 6 * random.random() > 24),
        "rising": lambda place, _edge, _last: 2 + place + random.randrange(5),
        "after a tie": lambda _place, _edge, last: (
            2 + 8 * bool(last and last.outcome.winner == "tie")
        ),
    }


def _counters(random: Random) -> dict[str, Habit]:
    return {
        "bets only with the edge": lambda _place, edge, _last: 20 * (edge < 0),
        "raises with the edge": lambda _place, edge, _last: 2 + min(39, int(max(0, -edge) * 1000)),
        "misjudges it by 2 points": lambda _place, edge, _last: 20 * (random.gauss(edge, 0.02) < 0),
    }


def _stakes(random: Random, priced: list[PricedShoe]) -> None:
    print("Stakes that sound the edge alarm")
    innocent, counters = _innocent(random), _counters(random)
    tables = {name: [habit] for name, habit in (innocent | counters).items()}
    tables["all the innocent together"] = [*innocent.values()]
    tables["those, and one who bets with it"] = [
        *innocent.values(),
        counters["bets only with the edge"],
    ]
    for label, habits in tables.items():
        watch, alarms = StakeWatch(), 0
        for number, shoe in enumerate(priced, start=1):
            for edges, stakes in _staked(shoe, dict(zip(map(str, count()), habits, strict=False))):
                alarms += len(watch.add_stakes(number, edges, "", {"apres": sum(stakes.values())}))
        print(f"  {label:<36}{alarms} of {len(priced)} shoes")


def _followers(random: Random, priced: list[PricedShoe], players: int, trials: int) -> None:
    print("Players who follow the edge")
    # A steady stake gives this detector nothing to judge.
    innocent = [habit for name, habit in _innocent(random).items() if name != "steady"]
    crowd = {str(player): innocent[player % len(innocent)] for player in range(players)}
    watch = FollowerWatch()
    alarms = sum(len(_play(watch, number, shoe, crowd)) for number, shoe in enumerate(priced))
    _print_alarms("blind to the cards", alarms, players * len(priced), "players' shoes")

    for label, habit in _counters(random).items():
        delays = [_follower_trial(random, priced, habit) for _ in range(trials)]
        _print_delays(label, delays, "shoes")


def _follower_trial(random: Random, priced: list[PricedShoe], habit: Habit) -> float:
    watch, shoes = FollowerWatch(), random.sample(priced, len(priced))
    start = len(shoes) // 2
    for number in range(start):
        _play(watch, number, shoes[number], {})
    caught = (bool(_play(watch, n, shoes[n], {"counter": habit})) for n in range(start, len(shoes)))
    return _first(caught, len(shoes))


def _staked(
    shoe: PricedShoe, crowd: dict[str, Habit]
) -> Iterator[tuple[dict[str, float], dict[str, int]]]:
    lasts = pairwise([None, *(coup for coup, _ in shoe)])
    for place, ((last, _), (_, edges)) in enumerate(zip(lasts, shoe, strict=True)):
        yield (
            edges,
            {name: 100 * habit(place, edges["apres"], last) for name, habit in crowd.items()},
        )


def _play(
    watch: FollowerWatch, number: int, shoe: PricedShoe, crowd: dict[str, Habit]
) -> list[str]:
    for edges, stakes in _staked(shoe, crowd):
        watch.add_coup(number, edges, stakes)
    return [finding.key for finding in watch.end_shoe()]


def _reader(random: Random, shoes: int, trials: int) -> None:
    print("A reader's failed reads")

    def read(watch: ReaderWatch, rate: float) -> bool:
        return bool(watch.add_read(failed=random.random() < rate))

    for rate in (0.002, 0.01, 0.02):
        watch = ReaderWatch()
        alarms = sum(read(watch, rate) for _ in range(shoes * CARDS_A_SHOE))
        _print_alarms(f"steady at {rate:.1%}", alarms, shoes, "shoes", target=1 / 1000)
    for before, after in ((0.002, 0.01), (0.002, 0.05), (0.01, 0.05)):
        delays = []
        for _ in range(trials):
            watch = ReaderWatch()
            for _ in range(40 * CARDS_A_SHOE):
                read(watch, before)
            reads = _first((read(watch, after) for _ in count()), 200 * CARDS_A_SHOE)
            delays.append(reads / CARDS_A_SHOE)
        _print_delays(f"from {before:.1%} to {after:.0%}", delays, "shoes")


def _croupiers(random: Random, shoes: int, trials: int) -> None:
    print("A croupier's keyed cards and voids")

    def deal(watch: CroupierWatch, name: str, keyed: float, void: float) -> int:
        mishaps = {"keyed": random.random() < keyed, "void": random.random() < void}
        return len(watch.add_coup(0, name, **mishaps))

    def take_turns(watch: CroupierWatch, shoes: int, keyed: float, void: float) -> int:
        names = ("ABCD"[coup // COUPS_A_SHOE % 4] for coup in range(shoes * COUPS_A_SHOE))
        return sum(deal(watch, name, keyed, void) for name in names)

    for keyed, void in ((0.02, 0.003), (0.1, 0.01)):
        alarms = take_turns(CroupierWatch(), shoes, keyed, void)
        _print_alarms(f"all key {keyed:.0%}, void {void:.1%}", alarms, shoes, "shoes", 1 / 1000)
    for label, keyed, void in (("keys 10%, others 2%", 0.1, 0), ("voids 3%, others 0.3%", 0, 0.03)):
        delays = []
        for _ in range(trials):
            watch = CroupierWatch()
            take_turns(watch, 100, 0.02, 0.003)
            coups = _first((deal(watch, "A", keyed, void) for _ in count()), 500 * COUPS_A_SHOE)
            delays.append(coups / COUPS_A_SHOE)
        _print_delays(label, delays, "own shoes")


def _supervisors(random: Random, shoes: int, trials: int) -> None:
    print("A supervisor's corrections")

    def deal(watch: SupervisorWatch, rates: dict[str, float]) -> int:
        return len(watch.add_coup(0, [name for name in rates if random.random() < rates[name]]))

    honest, watch = {"A": 0.01, "B": 0.01}, SupervisorWatch()
    alarms = sum(deal(watch, honest) for _ in range(shoes * COUPS_A_SHOE))
    _print_alarms("two correct 1% each", alarms, shoes, "shoes", 1 / 1000)
    delays = []
    for _ in range(trials):
        watch = SupervisorWatch()
        for _ in range(100 * COUPS_A_SHOE):
            deal(watch, honest)
        coups = _first((deal(watch, honest | {"A": 0.1}) for _ in count()), 500 * COUPS_A_SHOE)
        delays.append(coups / COUPS_A_SHOE)
    _print_delays("one corrects 10%", delays, "shoes")


def _first(alarms: Iterable[int], limit: int) -> float:
    """How many steps it took to the first alarm."""
    steps = zip(range(1, limit + 1), alarms, strict=False)
    return next((step for step, alarm in steps if alarm), inf)


def _print_alarms(label: str, alarms: int, out_of: int, unit: str, target: float = 0) -> None:
    verdict = _verdict(f"under 1 in {1 / target:,.0f}", alarms < target * out_of) if target else ""
    print(f"  {label:<36}{alarms} false in {out_of:,} {unit}{verdict}")


def _print_delays(label: str, delays: list[float], unit: str, within: int | None = None) -> None:
    ranked = sorted(delays)
    median, late = (ranked[int(share * (len(ranked) - 1))] for share in (0.5, 0.95))
    parts = [f"{name} {at:.3g}" for name, at in (("median", median), ("95% by", late)) if at < inf]
    line = f"  {label:<36}{', '.join(parts) or 'no median, in'} {unit}"
    if missed := ranked.count(inf):
        line += f"; {missed} of {len(ranked)} never found"
    if within:
        share = sum(delay <= within for delay in ranked) / len(ranked)
        line += f"; {share:.1%} within {within}" + _verdict("95%", late <= within)
    print(line)


def _verdict(target: str, met: bool) -> str:
    return f" (target {target}: {'met' if met else 'MISSED'})"
