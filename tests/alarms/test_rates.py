from random import Random

from croupier.alarms.detectors.rates import MOST_CROUPIERS, CroupierWatch, ReaderWatch
from croupier.alarms.findings import summary
from tests.alarms.saving import is_plain_json, reloaded


def read(watch, rate, reads):
    random = Random(reads)
    return [found for _ in range(reads) for found in watch.add_read(failed=random.random() < rate)]


def deal(watch, croupier, coups, keyed=0.0, void=0.0):
    random = Random(croupier)
    return [
        found
        for coup in range(coups)
        for found in watch.add_coup(
            coup, croupier, keyed=random.random() < keyed, void=random.random() < void
        )
    ]


def test_a_steady_reader_raises_nothing_even_after_one_stubborn_card():
    watch = ReaderWatch()
    assert read(watch, 0.002, 50_000) == read(watch, 1, 4) == []


def test_a_failing_reader_is_reported_once_until_it_has_recovered():
    watch = ReaderWatch()
    read(watch, 0, 10_000)
    (finding,) = read(watch, 1, 20)
    assert summary(finding) == "The reader failed 8 of its last 8 reads, where 0.2% is usual."
    assert is_plain_json(finding)
    watch = reloaded(watch)
    assert read(watch, 0.05, 1_000) == read(watch, 0, 5_000) == []
    (again,) = read(watch, 0.1, 500)
    assert again.key != finding.key


def test_a_slow_decline_is_not_accepted_as_usual():
    watch = ReaderWatch()
    assert [found for step in range(80) for found in read(watch, step / 1000, 3_000 + step)]


def test_a_croupier_is_judged_against_the_others():
    careful, clumsy = CroupierWatch(), CroupierWatch()
    deal(careful, "ada", 2_000, keyed=0.01)
    deal(clumsy, "ada", 2_000, keyed=0.12)
    assert deal(clumsy, "bob", 300, keyed=0.12) == []
    (finding,) = deal(reloaded(careful), "bob", 300, keyed=0.12)
    assert (finding.kind, finding.evidence["croupier"]) == ("keyed_cards", "bob")
    assert is_plain_json(finding)


def test_a_lone_croupier_who_voids_often_is_reported():
    (finding,) = deal(CroupierWatch(), "ada", 300, void=0.15)
    assert summary(finding).startswith("ada had a void in ")


def test_the_croupier_who_dealt_longest_ago_is_forgotten_first():
    watch = CroupierWatch()
    for name in [*range(MOST_CROUPIERS), 0, MOST_CROUPIERS]:
        deal(watch, str(name), 1)
    assert len(watch.records) == MOST_CROUPIERS
    assert ("0" in watch.records, "1" in watch.records) == (True, False)
