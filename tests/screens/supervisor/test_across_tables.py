"""One search and one list of alarms for two tables."""

import contextlib

import pytest

from croupier.documents.unknown_names import unknown_everywhere
from croupier.screens.supervisor import merged
from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.listing import Filler, Listing
from croupier.screens.supervisor.review import ReviewPage
from croupier.wire.queries import Search
from croupier.wire.queries.replies import UnknownName
from tests.harness import BLACK_COULEUR, RED_COULEUR, LiveTable, StaffLine
from tests.screens.supervisor.sitting import cells, click, write
from tests.screens.support import playing, wait

DEALT = [("Nord", 1), ("Sud", 1), ("Sud", 2), ("Sud", 3), ("Sud", 4), ("Nord", 2), ("Sud", 5)]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """ada played and queried coup 1 at both. Only Sud knows bruno."""
    with contextlib.ExitStack() as stack:
        tables = {}
        for name in ("Nord", "Sud"):
            settings = {"id": name.lower(), "name": name}
            table = LiveTable(tmp_path_factory.mktemp(name), table=settings)
            tables[name] = stack.enter_context(table)
        for name, coup in DEALT:
            table = tables[name]
            if coup > 1:
                table.deal(BLACK_COULEUR, fresh=True)
                continue
            with playing(table, "ada") as ada:
                ada.bet(table.open().coup, red=10_00)
                table.deal(RED_COULEUR)
                ada.query(1, f"At {name}")
        tables["Sud"].fund("bruno")
        yield list(tables.values())


@pytest.fixture
def simon(tables, sit):
    simon = sit(*tables).sign_in()
    wait(lambda: all(link.live and link.state.archive_online for link in simon.window.links))
    return simon


def coups(listing):
    return [(link.title, coup.coup) for link, coup in listing.records]


def test_one_search_finds_a_player_at_each_table_and_opens_the_right_record(simon):
    review = simon.open(ReviewPage)
    wait(lambda: coups(review.results) == DEALT[::-1])
    write(review.player, "ada", enter=True)
    wait(lambda: coups(review.results) == [("Sud", 1), ("Nord", 1)])
    simon.sees("ada asks: At Sud")
    review.results.selectRow(1)
    simon.sees("ada asks: At Nord")
    click(review, "Void…")
    assert simon.form().link.title == "Nord"


def test_a_name_is_unknown_only_if_no_table_knows_it(simon):
    review = simon.open(ReviewPage)
    write(review.player, "bruno", enter=True)
    wait(lambda: review.results.notice == "No coup matches.")
    write(review.player, "brunno", enter=True)
    wait(lambda: review.results.notice == "No player is called “brunno”. Names like it: bruno.")
    review.player.clear()
    write(review.croupier, "clare", enter=True)
    wait(lambda: review.results.notice == "No croupier is called “clare”. Names like it: claire.")


def test_each_of_two_names_is_judged_by_itself():
    player, croupier = UnknownName("player", "x"), UnknownName("croupier", "y")
    answers = [(player, croupier), (croupier,)]
    assert unknown_everywhere(answers, "en") == "No croupier is called “y”."
    assert unknown_everywhere([], "en") == ""


def test_scrolling_merges_the_tables_pages_in_order_with_no_coup_left_out(simon, monkeypatch):
    monkeypatch.setattr(merged, "PAGE", 2)
    listing = Listing([Filler("Coup", lambda found: str(found.record.coup))])
    listing.setFixedHeight(60)
    listing.show()
    pager = merged.MergedPager(listing, lambda page: page.coups, lambda coup: coup.opened_at)
    pager.load(dict.fromkeys(simon.window.links, Search()))
    wait(lambda: coups(listing) == DEALT[:-3:-1])
    wait(lambda: listing.scrollToBottom() or coups(listing) == DEALT[::-1])
    listing.deleteLater()


def test_a_table_that_is_left_out_is_named_and_its_coups_go(simon):
    simon.open(ReviewPage)
    simon.window.links[1].sign_out()
    review = simon.open(ReviewPage)
    simon.sees("Not heard from Sud: You are not signed in.")
    wait(lambda: coups(review.results) == [("Nord", 2), ("Nord", 1)])


def test_review_shows_ten_steps_in_a_small_window(simon):
    simon.window.resize(1280, 720)
    simon.window.open_coup(simon.window.links[0], 1)
    simon.sees("ada asks: At Nord")
    timeline = simon.page.record.timeline
    assert simon.window.size().toTuple() == (1280, 720)
    assert timeline.viewport().height() >= 10 * timeline.verticalHeader().defaultSectionSize()


def test_an_alarm_is_acknowledged_at_its_own_table(simon):
    alarms = simon.open(AlarmsPage)

    def queries():
        return [link.title for link, alarm in alarms.listing.records if alarm.kind == "dispute"]

    wait(lambda: queries() == ["Sud", "Nord"])
    alarms.listing.pick(lambda each: each.link.title == "Nord" and each.record.kind == "dispute")
    simon.sees("At Nord", alarms.detail)
    click(alarms, "Acknowledge")
    wait(lambda: queries() == ["Sud"])


def test_a_lock_is_lifted_from_its_alarm_which_stays_as_ended(tables, simon):
    alarms = simon.open(AlarmsPage)
    with contextlib.closing(StaffLine(tables[1].folder.address_of("staff"))) as line:
        for _ in range(5):
            line.sign_in("claire", "000000")
    wait(lambda: alarms.listing.pick(lambda each: each.record.kind == "staff_locked"))
    click(alarms, "Unlock")
    simon.sees("Its cause ended", alarms.detail)
    assert cells(alarms.listing)[alarms.listing.currentIndex().row()][-1] == "Ended"
    StaffLine(tables[1].folder.address_of("staff"), "claire").close()
    click(alarms, "Acknowledge")
    wait(lambda: all(alarm.kind != "staff_locked" for _, alarm in alarms.listing.records))
