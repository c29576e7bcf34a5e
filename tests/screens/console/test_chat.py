"""Players' lines can be read, and neither cover nor move anything that the croupier acts on."""

import pytest
from PySide6.QtWidgets import QWidget

from croupier.screens.console import chat
from croupier.screens.console.chat import Chat, ChatQueue
from croupier.wire.chat import ChatLine
from tests.screens.console.scenes import SCENES, stage
from tests.screens.support import playing, wait

LONGEST = ("Good evening! Could you please deal a little more slowly tonight? " * 4)[:200]


def line(number, player, text=LONGEST):
    return ChatLine(number, "", player, None, None, text)


def places(page):
    parts = [each for each in page.children() if isinstance(each, QWidget) and each.isVisible()]
    side = (page.chat, page.recent, page.stakes)
    return {each: each.geometry() for each in parts if each not in side}


@pytest.mark.parametrize("name", SCENES)
def test_it_covers_and_moves_nothing_but_the_recent_coups_and_the_stakes(page, name):
    now, menu = stage(name)
    page.show_situation(now, menu)
    for size in ((640, 360), (1024, 768), (1920, 1080), (2560, 1080)):
        page.resize(*size)
        page.show_chat(Chat())
        before = places(page)
        page.show_chat(Chat((line(1, "ada"),), 0, "en"))
        assert places(page) == before
        assert page.chat.isVisible() == (not menu.answers)
        if page.chat.isVisible():
            assert not any(map(page.chat.geometry().intersects, before.values()))


@pytest.mark.parametrize(("text", "least"), [("Bonsoir", 28), (LONGEST, 20), ("W" * 200, 15)])
def test_the_whole_line_is_in_large_type(text, least):
    set_out, face = chat._set_out(text)
    assert face.pixelSize() >= least
    assert set_out.size().width() <= chat.WIDTH
    assert chat.height_of([line(1, "ada", text)]) <= chat.MOST_HEIGHT


def test_players_take_turns_and_no_line_is_pushed_off_unread():
    queue, offered = ChatQueue(), [line(1, "flooder"), line(2, "flooder"), line(3, "ada")]
    shown = [queue.advance(offered, 1, "en") for _ in range(80)]
    numbers = [each.lines[0].number for each in shown if each.lines]
    assert numbers == [1] * 15 + [3] * 15 + [2] * 45
    assert shown[0].waiting == 2


def test_a_line_that_may_need_other_fonts_waits_for_the_last_card():
    queue, offered = ChatQueue(), [line(1, "kenji", "こんばんは"), line(2, "ada", "Ça va ?")]
    for _ in range(3):
        assert queue.advance(offered, 1, "en", "cards") == Chat((offered[1],), 1, "en")
    assert queue.advance(offered, 1, "en").lines == (offered[1], offered[0])


@pytest.mark.parametrize(
    "text", ["Good luck 🍀❤️🇫🇷", "こんばんは、元気ですか", "مساء الخير", "नमस्ते"]
)
def test_a_line_in_one_script_is_shown_during_betting(text):
    assert ChatQueue().advance([line(1, "ada", text)], 1, "en", "betting").lines


def test_a_line_in_many_scripts_cannot_delay_the_close(live, seat):
    with playing(live, "ada") as ada, playing(live, "bruno") as bruno:
        live.until(lambda view: view.archive_online)
        live.open()
        wait(lambda: seat.window.link.state.phase == "betting")
        ada.say("ሀ ក த ཀ")
        wait(lambda: seat.window.link.chat)
        bruno.say("Bonsoir")
        wait(lambda: "Bonsoir" in seat.page.chat.accessibleName())
        assert (len(seat.page.chat.shown.lines), seat.page.chat.shown.waiting) == (1, 1)
        live.do("cancel")
        wait(lambda: "ሀ" in seat.page.chat.accessibleName())
        for player in ("ada", "bruno"):
            live.do("erase-chat", player=player)


def test_a_line_is_shown_as_text_until_its_writer_is_muted_or_it_is_erased(live, seat):
    def shown():
        return seat.page.chat.isVisible() and seat.page.chat.accessibleName()

    with playing(live, "ada") as ada, playing(live, "bruno") as bruno:
        live.until(lambda view: view.archive_online)
        ada.say("<b>Salut</b>")
        bruno.say("Bonsoir")
        wait(lambda: shown() == "ada: <b>Salut</b>\nbruno: Bonsoir")
        live.do("mute", player="ada")
        wait(lambda: shown() == "bruno: Bonsoir")
        live.do("erase-chat", player="bruno")
        wait(lambda: not shown())
        assert seat.page.recent.isVisible()
        assert seat.page.stakes.isVisible()
