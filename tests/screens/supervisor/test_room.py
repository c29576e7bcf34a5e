"""Running a room: nothing urgent is hidden, and the pit can answer it."""

import re

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QAbstractButton, QComboBox

from croupier.game.cards import DECK
from croupier.locales import LANGUAGES
from croupier.screens.chime import Chime
from croupier.screens.supervisor.attention import failing_services
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.proving import ProvingPage
from croupier.wire.queries import Alarms
from croupier.wire.staff import STUDIO_SENDER
from croupier.wire.views import Health, PublisherHealth
from tests.harness import PIN, LiveTable, croupier
from tests.screens.supervisor.sitting import click, words
from tests.screens.support import wait


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    with LiveTable(tmp_path / "other", table={"id": "table-2"}) as table:
        yield table


def test_a_locked_screen_shows_and_sounds_holds_and_calls_and_nothing_private(live, sit):
    live.until(lambda view: view.shoe_online)
    locked = sit(live)
    banner = locked.window.banner
    wait(lambda: locked.window.link.outline)
    live.open()
    live.do("close")
    live.scan("KD ??")
    locked.sees("A card was not read.", banner)
    wait(lambda: locked.rings == 1)
    live.do("signal", reason="player", text="ada is rude")
    locked.sees("Quiet call, about a player.", banner)
    wait(lambda: locked.rings == 2)
    live.do("call")
    wait(lambda: re.search(r"calling you\.  \(0:(?!00)", words(banner)))
    assert locked.rings == 3
    assert not re.search("ada|rude|claire|♦", words(locked.window) + banner.toolTip())

    locked.sign_in()
    locked.sees("claire: “ada is rude”", locked.tile)
    assert locked.rings == 3
    banner.reminder.start(1)
    wait(lambda: locked.rings > 3)


def test_a_dead_reader_at_another_table_shows_on_every_page(live, other, sit):
    simon = sit(live, other, sign_in=("simon", PIN))
    wait(lambda: all(link.live for link in simon.window.links))
    other.open()
    other.do("close")
    other.unplug()
    tabs = simon.window.tabs
    simon.sees("The reader is offline", simon.tiles[1])
    for tab in filter(tabs.isTabVisible, range(1, tabs.count())):
        tabs.setCurrentIndex(tab)
        simon.sees("table-2: The reader is offline", simon.window.banner)
    click(simon.window.banner, "Show me")
    click(simon.tiles[1], "Switch manual mode on")
    wait(lambda: other.status().manual)

    simon.window.links[1].sign_out()
    other.do("call")
    simon.sees("The croupier is calling you.", simon.tiles[1])
    heard = []
    simon.window.tables.ask_all(simon.window, lambda _: Alarms(), heard.append)
    assert wait(lambda: heard)[0].left_out.endswith("table-2: Not signed in.")
    click(simon.tiles[1], "Sign in…")
    simon.sign_in()
    assert simon.page is simon.window.live


def test_a_screen_with_no_loudspeaker_says_so(live, simon, monkeypatch):
    monkeypatch.setattr(Chime, "is_audible", False)
    live.do("pause")
    simon.sees("No sound")
    monkeypatch.setattr(Chime, "is_audible", True)
    live.do("resume")
    wait(lambda: "No sound" not in words(simon.window))


def test_a_lost_studio_is_not_taken_for_a_publisher(live):
    senders = tuple(PublisherHealth(name, 1, "refused") for name in (STUDIO_SENDER, "lobby"))
    view = replace(live.status(), gateways=1, archive_online=True, health=Health(senders))
    assert [each.text for each in failing_services(view)] == [
        "The studio cannot be reached, so staff and blocks are not shared.",
        "Results are not reaching lobby.",
    ]


def test_a_croupier_who_asks_is_relieved_in_mid_coup(live, simon):
    croupier("staff", "add", live.dir, "zoe", "--role", "croupier")
    wait(lambda: "zoe" in simon.window.link.staff("croupier"))
    live.open()
    live.do("close")
    live.do("signal", reason="relief")
    click(simon.tile, "Relieve…")
    names = simon.form().findChild(QComboBox)
    assert names.findData("claire") < 0
    names.setCurrentIndex(names.findData("zoe"))
    live.scan("KD")
    simon.commit()
    assert (live.status().croupier, live.status().phase) == ("zoe", "dealing")


def test_the_pit_and_the_croupier_talk_without_holding_the_table(live, simon):
    simon.sees("Between coups")
    simon.tile.message.trigger()
    simon.commit(message="<b>Slower, please")
    assert live.status().message.text == "<b>Slower, please"
    simon.sees("On the console, from simon: “<b>Slower, please”")
    click(simon.tile, "Take it down")
    wait(lambda: not simon.tile.concerns)
    live.do("signal", reason="cards")
    click(simon.tile, "On my way")
    wait(lambda: live.status().signal is None)


def test_decks_with_a_card_missing_are_changed(live, simon):
    live.do("prove", scope="full")
    live.send(" ".join((DECK * 6)[:-1]))
    live.until(lambda view: view.proving.scanned == 311)
    proving = simon.open(ProvingPage)
    click(proving, "All are scanned")
    simon.sees("Change the decks, then start a new shoe.", simon.window.banner)
    click(proving, "New shoe…")
    simon.commit(set_of_decks="blue")
    assert live.status().decks == "blue"


def test_the_screen_changes_language_where_it_stands_and_fits_a_small_display(live, simon):
    window = simon.window
    live.do("call")
    simon.open(LogPage)
    click(window, "FR")
    assert isinstance(simon.page, LogPage)
    simon.sees("Le croupier vous appelle.", window.banner)
    window.resize(1280, 720)
    click(window.banner, "Voir")
    click(simon.tile, "Reprendre le jeu")
    simon.sees("Le jeu a repris.")
    assert (window.width(), window.height()) == (1280, 720)
    assert not any(arrow.isVisible() for arrow in window.tabs.findChildren(QAbstractButton))
    click(window, "EN")
    simon.sees("Between coups")


def test_the_screen_starts_in_its_tables_language_unless_told(tmp_path, sit):
    with LiveTable(tmp_path, table={"language": "fr"}) as table:
        sit(table).sign_in().sees("Entre deux coups")
        sit(table, language="en").sign_in().sees("Between coups")


@pytest.mark.parametrize("language", LANGUAGES)
def test_tiles_fit_side_by_side_on_a_small_display(live, sit, language):
    live.open()
    live.do("signal", reason="relief")
    live.do("call")
    simon = sit(live, live, live, sign_in=("simon", PIN), language=language)
    simon.window.resize(1280, 720)
    wait(lambda: all(tile.link.live and tile.pause.text() for tile in simon.tiles))
    simon.window.grab()
    page = simon.window.live
    assert page.widget().minimumSizeHint().width() <= page.viewport().width() <= 1280


def test_a_full_band_leaves_room_to_sign_in_on_a_small_display(live, sit):
    live.do("call")
    locked = sit(*[live] * 12, language="fr")
    locked.window.resize(1280, 720)
    locked.sees("Et 5 de plus", locked.window.banner)
    strip = locked.window.banner.strip
    wait(lambda: strip.height() >= strip.heightForWidth(strip.width()))
    assert (locked.window.width(), locked.window.height()) == (1280, 720)
