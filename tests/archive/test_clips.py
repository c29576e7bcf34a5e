"""Which coups are due a kept clip."""

import pytest

from croupier.archive import clips
from croupier.archive.audit import check_index
from croupier.game.bets import Bet
from croupier.settings import Settings
from croupier.table import events as ev
from tests.archive.archived import ArchivedTable, player
from tests.harness import BLACK_COULEUR, RED_INVERSE, REFAIT

VIDEO = {"video": {"playback_url": "http://127.0.0.1:9996"}}
FOOTAGE = ev.Footage("ab" * 32, 9_000, 1_000, 61_000, 1_000, ((20_000, 23_000),))


class FilmedTable(ArchivedTable):
    def configure(self, **sections):
        self.settings = Settings.model_validate(sections)
        self.restart()
        self.do("checked")

    def due(self):
        self.catch_up()
        return [each.coup for each in self.archive.read(lambda index, _: clips.due_clips(index))]

    def key(self, cards):
        for card in cards.split():
            self.do("card", card=card)

    def record(self, *events):
        self.step(decisions=[lambda _: events])


@pytest.fixture
def table(tmp_path):
    table = FilmedTable(tmp_path)
    table.configure(**VIDEO)
    for name in ("ada", "ben"):
        table.fund(name)
    yield table
    due = table.due()
    assert list(check_index(table.folder)) == []
    table.reopen(afresh=True)
    assert table.due() == due
    table.close()


def test_a_corrected_or_void_coup_is_due_and_an_ordinary_one_is_not(table):
    for _ in range(3):
        table.deal(RED_INVERSE)
    table.do("correct", coup=1, cards=BLACK_COULEUR.split(), reason="video")
    table.do("void", coup=3, reason="video")
    table.do("open")
    table.do("cancel")
    table.close_betting()
    table.scan("2C")
    table.do("correct", cards=RED_INVERSE.split(), reason="misread")
    assert table.due() == [1, 3, 4]
    table.do("confirm")
    assert table.due() == [1, 3, 4, 5]


def test_a_query_needs_a_stake_which_may_be_in_prison(table):
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.bet("ben", red=10_00)
    table.bet("ben")
    table.deal(RED_INVERSE)
    for coup in (1, 2):
        table.do("dispute", by=player("ben"), coup=coup, text="why?")
    assert table.due() == []
    for coup in (1, 2):
        table.do("dispute", by=player("ada"), coup=coup, text="why?")
    assert table.due() == [1, 2]


@pytest.mark.parametrize(("who", "due"), [("ada", [1]), ("ben", [])])
def test_a_query_in_play_is_judged_at_the_settlement(table, who, due):
    table.bet("ada", red=10_00)
    table.do("dispute", by=player(who), coup=1, text="why?")
    assert table.due() == []
    table.reopen()
    table.deal(RED_INVERSE)
    assert table.due() == due


def test_a_keyed_card_counts_unless_manual_mode_is_all_there_was_to_it(table):
    first, rest = RED_INVERSE.split(maxsplit=1)
    table.close_betting()
    table.scan(f"?? {rest}")
    table.key(first)
    table.do("confirm")
    table.do("manual", on=True)
    table.close_betting()
    table.key(RED_INVERSE)
    table.do("confirm")
    assert table.due() == [1]
    table.close_betting()
    table.scan(first)
    table.key(rest)
    table.do("confirm")
    assert table.due() == [1, 3]


def test_switching_manual_mode_on_afterwards_excuses_nothing(table):
    table.close_betting()
    table.key(RED_INVERSE)
    table.do("manual", on=True)
    table.do("confirm")
    assert table.due() == [1]


def test_a_witnesss_disagreement_counts(table):
    table.configure(**VIDEO, witness={})
    for seen in (RED_INVERSE, "2C " + RED_INVERSE.split(maxsplit=1)[1]):
        table.close_betting()
        table.scan(RED_INVERSE)
        table.witness(seen)
        table.attempt("checked")
        table.do("confirm")
    assert table.due() == [2]


def test_nothing_is_due_of_the_time_before_there_was_a_recorder(table):
    table.configure()
    table.deal(RED_INVERSE)
    table.do("void", coup=1, reason="video")
    table.configure(**VIDEO)
    assert table.due() == []


def test_a_clip_is_kept_once_and_is_due_again_only_if_it_was_dropped(table):
    table.bet("ada", red=10_00)
    table.deal(RED_INVERSE)
    table.do("dispute", by=player("ada"), coup=1, text="why?")
    table.record(ev.ClipKept(1, FOOTAGE))
    table.do("correct", coup=1, cards=BLACK_COULEUR.split(), reason="video")
    assert table.due() == []
    timeline = table.ask("timeline", coup=1)
    assert (timeline.clip.sha256, timeline.clip.gaps[0].seconds) == (FOOTAGE.sha256, 3)
    (said,) = [step.text for step in timeline.steps if step.kind == "clip_kept"]
    assert said.endswith(f"{FOOTAGE.sha256}. It has 1 gap, of 3 s.")
    table.record(ev.ClipDropped(1, FOOTAGE.sha256))
    assert (table.due(), table.ask("timeline", coup=1).clip) == ([], None)
    table.do("dispute", by=player("ada"), coup=1, text="why, again?")
    assert table.due() == [1]
    table.record(ev.ClipLost(1, "no_recording"))
    assert table.due() == []
