"""Each alarm, from the cards on a real table to its acknowledgement."""

import random

import pytest

from croupier.game.cards import DECK, DECKS
from croupier.game.coup import lay_out
from croupier.game.odds import remaining_after, ties_of
from drivers.reading import Reading
from tests.archive.archived import player, shuffled_shoe
from tests.harness import RED_COULEUR, REFAIT


def survives_a_rebuild(table, kind):
    """Acknowledge the newest alarm of this kind, and return it as a rebuilt archive has it."""
    alarm, waiting = table.alarms(kind)[0], table.archive.open_alarms()
    assert alarm.acknowledged_by is None
    assert alarm.evidence
    (french,) = [it for it in table.every("alarms", "alarms", language="fr") if it.key == alarm.key]
    assert {french.title, *french.evidence}.isdisjoint({alarm.title, *alarm.evidence})
    table.do("acknowledge", alarm=alarm.key, note="seen to")
    before = table.alarms()
    table.reopen(afresh=True)
    assert table.alarms() == before
    assert table.archive.open_alarms() == waiting - 1
    assert alarm.key not in [each.key for each in table.ask("alarms", open_only=True).alarms]
    alarm = table.alarms(kind)[0]
    assert (alarm.acknowledged_by, alarm.note) == ("simon", "seen to")
    return alarm


def test_an_honest_table_raises_none(table):
    chance = random.Random(1)
    for _ in range(5):
        table.deal_shoe(shuffled_shoe(chance))
    assert all(alarm.quiet for alarm in table.alarms())
    assert table.archive.open_alarms() == 0


def test_five_missing_cards(table, monkeypatch):
    monkeypatch.setattr("croupier.archive.edge_turns.RECENT_SHOES", 0)
    chance = random.Random(2)
    for _ in range(20):
        cards = [card for card in shuffled_shoe(chance) if card != "7H"]
        cards.insert(chance.randrange(len(cards)), "7H")
        table.deal_shoe(cards)
        table.reopen()
        if table.alarms("missing_card"):
            break
    alarm = survives_a_rebuild(table, "missing_card")
    assert "7H" in alarm.title
    assert any(line.startswith("Copies seen in each shoe: 7H ") for line in alarm.evidence)


def test_cards_missing_from_one_of_three_named_sets(table, monkeypatch):
    monkeypatch.setattr("croupier.archive.edge_turns.RECENT_SHOES", 0)
    chance = random.Random(2)
    for decks in "ABC" * 6:
        table.do("new-shoe", decks=decks)
        cards = [card for card in shuffled_shoe(chance) if decks != "B" or card != "7H"]
        table.deal_shoe(cards)
    alarm = table.alarms("missing_card")[0]
    assert "from the set of decks B, most likely 7H" in alarm.title
    assert "Set of decks: B." in alarm.evidence


def test_an_unshuffled_deck(table):
    table.deal(" ".join(DECK[:12]), fresh=False)
    assert "order of a new deck" in survives_a_rebuild(table, "factory_order").title


def test_the_same_shoe_twice(table):
    cards = shuffled_shoe(random.Random(3))
    table.deal_shoe(cards)
    table.deal_shoe(cards)
    assert survives_a_rebuild(table, "repeated_shoe").shoe == 2


def test_a_continuous_shuffler_has_no_order_or_edge_to_watch(make_table):
    table = make_table(continuous=True)
    for _ in range(40):
        table.deal(" ".join(DECK[:12]), fresh=False)
    table.do("new-shoe")
    assert table.alarms() == []


def _deal_until_the_edge_turns(table, bet=lambda: None):
    """With the small cards gone, the rest tie more often."""
    cards = sorted(shuffled_shoe(random.Random(4)), key=lambda card: card[0] in "TJQK")
    dealt = []
    while ties_of(remaining_after(dealt)).edges()["apres"] >= 0:
        bet()
        table.close_betting()
        while table.view.phase != "dealt":
            dealt.append(cards.pop(0))
            table.scan(dealt[-1])
        table.do("confirm")
    return cards


def test_the_edge_turning_is_shown_quietly_and_kept_when_it_has_ended(table):
    _deal_until_the_edge_turns(table)
    shown = table.alarms("player_edge")
    assert all(alarm.quiet and alarm.ended_at is None for alarm in shown)
    assert table.ask("alarms", open_only=True).alarms == ()
    assert table.archive.open_alarms() == 0
    table.do("new-shoe")
    ended = table.alarms("player_edge")
    assert [alarm.key for alarm in ended if alarm.ended_at] == [alarm.key for alarm in shown]
    assert list(table.ask("alarms", unacknowledged_only=True).alarms) == ended
    table.reopen(afresh=True)
    assert table.alarms("player_edge") == ended


def test_a_rebuild_brings_back_an_old_turn_of_the_edge_if_it_was_acknowledged(table, monkeypatch):
    _deal_until_the_edge_turns(table)
    table.do("acknowledge", alarm=table.alarms("player_edge")[0].key)
    table.do("new-shoe")
    before = table.alarms("player_edge")
    _deal_until_the_edge_turns(table)
    monkeypatch.setattr("croupier.archive.edge_turns.RECENT_SHOES", 0)
    table.reopen(afresh=True)
    assert table.alarms("player_edge") == before


@pytest.mark.parametrize("ending", ["apres-off", "new-shoe"])
def test_the_edge_sounds_when_stakes_follow_it_and_is_kept_when_it_has_ended(table, ending):
    cards = _deal_until_the_edge_turns(table, lambda: table.bet("ben", red=2_00, apres=2_00))
    table.bet("ada", red=2_00, apres=40_00)
    table.reopen()
    assert table.ask("alarms").open == 0
    table.close_betting()
    (alarm,) = table.ask("alarms", open_only=True).alarms
    assert (alarm.kind, alarm.table) == ("player_edge", table.settings.table.id)
    assert "Staked with the edge: 40.00." in alarm.evidence
    table.scan(" ".join(lay_out(cards).cards))
    table.do("confirm")
    table.do(ending)
    before = table.alarms("player_edge")
    assert alarm.key in [each.key for each in before]
    assert all(each.ended_at for each in before)
    assert table.archive.open_alarms() == 0
    table.reopen(afresh=True)
    assert table.alarms("player_edge") == before


def test_a_steady_apres_stake_does_not_sound_the_edge(table):
    _deal_until_the_edge_turns(table, lambda: table.bet("ben", red=2_00, apres=40_00))
    table.bet("ben", red=2_00, apres=40_00)
    table.close_betting()
    assert table.ask("alarms").open == 0


def test_a_player_who_follows_the_edge(table, monkeypatch):
    monkeypatch.setattr("croupier.archive.edge_turns.RECENT_SHOES", 0)
    monkeypatch.setattr("croupier.alarms.detectors.edge.FOLLOWER_THRESHOLD", 2.0)
    chance = random.Random(5)
    table.fund("ada", 10**8)
    table.fund("ben", 10**8)

    def bet(left):
        table.bet("ben", red=2_00, apres=2_00)
        if len(left) < 200 and ties_of({c: left.count(c) for c in DECK}).edges()["apres"] < 0:
            table.bet("ada", red=2_00, apres=40_00)

    for _ in range(25):
        table.deal_shoe(shuffled_shoe(chance), bet)
        if table.alarms("edge_follower"):
            break
    assert {alarm.player for alarm in table.alarms("edge_follower")} == {"ada"}


def test_failed_reads_and_keyed_cards(table):
    for _ in range(20):
        table.close_betting()
        table.scan("?? ?? " + RED_COULEUR[6:])
        table.do("card", card="KD")
        table.do("card", card="QS")
        table.do("confirm")
        table.do("new-shoe")
    assert "The reader failed" in survives_a_rebuild(table, "failed_reads").title
    assert survives_a_rebuild(table, "keyed_cards").croupier == "claire"


def test_corrections_count_against_the_supervisor_and_not_the_croupier(table):
    for _ in range(12):
        table.close_betting()
        table.scan("2C" + RED_COULEUR[2:])
        table.do("correct", cards=RED_COULEUR.split(), reason="misread")
        table.do("confirm")
        table.do("new-shoe")
    (alarm,) = table.alarms("keyed_cards")
    assert (alarm.person, alarm.croupier) == ("simon", None)
    assert table.found(incident="keyed") == []
    (day,) = table.every("reports", "rows")
    assert (day.incidents["corrected"], day.incidents.get("keyed")) == (12, None)


def test_keying_in_manual_mode_is_expected(table):
    table.do("manual", on=True)
    for _ in range(20):
        table.close_betting()
        for card in RED_COULEUR.split():
            table.do("card", card=card)
        table.do("confirm")
        table.do("new-shoe")
    assert table.alarms("keyed_cards") == []


def test_corrupt_frames_are_failed_reads(table):
    table.hear(*[Reading("corrupt", raw=b"\xff")] * 20)
    assert table.alarms("failed_reads")


def test_voids(table):
    for _ in range(12):
        table.do("open")
        table.do("cancel")
    assert survives_a_rebuild(table, "voids").croupier == "claire"


def test_a_negative_balance(table):
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    table.do("cash-out", id="out", player="ada")
    table.do("correct", coup=1, cards=REFAIT.split(), reason="video")
    alarm = survives_a_rebuild(table, "negative_balance")
    assert (alarm.player, alarm.coup, alarm.title) == ("ada", 1, "The balance of ada is -15.00.")
    titles = [each.title for each in table.ask("alarms", language="fr").alarms]
    assert "Le solde de ada est de -15,00." in titles


def test_a_players_query(table):
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    table.attempt("acknowledge", alarm=f"dispute:{table.journal.position + 2}")
    table.do("dispute", by=player("ada"), coup=1, text="<b>no</b>")
    alarm = survives_a_rebuild(table, "dispute")
    assert (alarm.player, alarm.coup, alarm.evidence) == ("ada", 1, ("They wrote: <b>no</b>",))


def test_a_proof_that_fails(table):
    for cards in (DECK * DECKS, (DECK * DECKS)[1:]):
        table.do("prove")
        table.scan(" ".join(cards))
        table.do("end-proof")
    assert len(table.alarms()) == 1
    assert "Missing: AS." in survives_a_rebuild(table, "failed_proof").evidence
