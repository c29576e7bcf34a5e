"""What a shift brings besides dealing: the pit, a relief, other decks, and an empty chair."""

from croupier.auth.roster import Roster
from tests.harness import PIN, LiveTable
from tests.screens.console.seat import Seat
from tests.screens.support import wait


def test_a_signed_out_console_shows_and_sounds_a_hold_but_no_card(live, sit):
    live.open()
    live.do("close")
    seat = sit(None)
    banner = seat.window.signed_out_banner
    wait(lambda: seat.window.link.outline)
    assert (banner.isVisible(), seat.rung) == (False, 0)
    live.scan("KD ??")
    seat.sees("A card was not read\nLeave the cards as they are, and sign in", banner)
    assert (banner.isVisible(), seat.rung, banner.shown.coup) == (True, 1, 1)
    assert seat.view is None
    assert not banner.shown.guidance.cards
    panel = seat.window.sign_in_panel
    assert panel.names.mapTo(panel, panel.names.rect().topLeft()).y() > banner.geometry().bottom()
    live.do("dismiss")
    wait(lambda: not banner.isVisible())


def test_the_pit_s_message_is_read_and_a_quiet_call_holds_nothing(live, seat):
    seat.press("Enter")
    live.do("message", text="<b>Smile</b> {please}")
    seat.sees("From simon: <b>Smile</b> {please}", seat.page.strips)
    seat.press(". Enter")
    assert live.status().message is None
    seat.press(". 1")
    seat.sees("I need relief. Not yet answered, after 0:", seat.page.strips)
    view = live.status()
    assert (view.signal.reason, view.holds, view.phase, seat.rung) == ("relief", (), "betting", 0)


def test_a_relief_in_mid_coup_leaves_the_keys_to_the_newcomer(live, seat):
    Roster(live.folder.staff).add("marc", "croupier", PIN)
    seat.press("Enter Enter")
    seat.scan("KD QS")
    wait(lambda: live.attempt("hand-over", by="simon", croupier="marc").ok)
    seat.sees("marc has the table now\nLeave the cards as they are.")
    assert seat.rung == 1
    assert [each.face.key for each in seat.page.menu.row if each.effect] == ["9"]
    panel = seat.window.sign_in_panel
    wait(lambda: panel.names.count() == 2)
    seat.pause()
    seat.hit("7")
    wait(lambda: panel.isVisible())
    assert panel.names.currentItem().text() == "marc"
    for key in (*PIN, "Enter"):
        seat.hit(key)
    seat.sees("You have the table. Compare the felt")
    seat.press("+ 4 Enter")
    assert seat.rows[0] == "BLACK 24: K♦ Q♠ 4♣"


def test_a_void_is_announced_and_sounded(live, seat):
    seat.press("Enter Enter")
    seat.scan("KD QS")
    live.do("void", reason="A private reason")
    seat.sees("Coup 1 is void: stakes are returned\nThe supervisor voided it. Put its 2 cards")
    assert seat.rung == 1
    seat.press("Enter")
    seat.sees("Faites vos jeux")


def test_named_decks_are_burned_before_betting_opens(tmp_path):
    with LiveTable(tmp_path, table={"opening_burn": 2}) as live:
        seat = Seat(live, sign_in=("claire", PIN))
        wait(lambda: seat.window.link.live and seat.view.shoe_online)
        seat.press("3 1 2 Enter")
        seat.sees("Shoe 1 · 12", seat.page.shoe)
        seat.sees("Opening burn\nDraw 2 more cards")
        assert not seat.button("Open betting").isEnabled()
        live.send("KH 2C")
        seat.sees("Press Enter to open betting.")
        assert (seat.view.holds, seat.rung) == ((), 0)
        seat.close()
