import pytest

from tests.screens.support import wait


@pytest.fixture
def dealing(seat):
    seat.press("Enter Enter")
    seat.scan("KD QS")
    return seat


def test_an_unread_card_rings_and_is_named_in_three_presses(dealing):
    dealing.scan("?? 7C")
    dealing.sees("A card was not read\nKey it in")
    assert dealing.rung == 1
    dealing.press("* 9 Enter")
    assert dealing.rows[0] == "BLACK 36: K♦ Q♠ 9♥ 7♣"
    assert not dealing.view.holds


@pytest.mark.parametrize(
    ("scanned", "key", "row"), [("?? 9H", "4 Enter", "K♦ Q♠ 9♥"), ("??", "5", "K♦ Q♠")]
)
def test_an_unread_card_is_rescanned_or_dismissed(dealing, scanned, key, row):
    dealing.scan(scanned)
    dealing.press(key)
    assert dealing.rows[0].endswith(row)
    assert not dealing.view.holds


def test_a_missed_card_is_keyed_into_its_place_and_can_be_undone(dealing):
    dealing.press("+ 4")
    dealing.sees("Where does 4♣ go?", dealing.page.dock.prompt)
    dealing.press("2")
    assert dealing.rows[0] == "BLACK 24: K♦ 4♣ Q♠"
    dealing.press("0")
    assert dealing.rows[0] == "BLACK 20: K♦ Q♠"


def test_the_seventh_place_has_the_key_that_otherwise_signs_out(dealing):
    dealing.scan("9H 7C JH 8S 5D")
    dealing.press("+ 4 7")
    assert dealing.rows[1] == "RED 27: J♥ 8♠ 4♣ 5♦"


def test_enter_does_not_clear_a_hold(live, seat):
    seat.press("Enter")
    seat.scan("KH")
    seat.sees("A card was drawn out of turn")
    seat.press("Enter")
    assert (live.status().phase, live.status().holds) == ("betting", ("stray_card",))
    seat.press("6")
    seat.sees("Faites vos jeux")


def test_too_many_strays_send_for_the_supervisor(live, seat):
    seat.scan("KH 2C 3D 9S")
    seat.sees("Only a supervisor can burn so many")
    assert not seat.button("Burn").isEnabled()
    seat.press("9")
    assert "supervisor_called" in live.status().holds


def test_an_unplugged_shoe_is_shown_and_checked(live, dealing):
    live.unplug()
    dealing.sees("The link to the shoe was lost")
    dealing.sees("Shoe reader: Offline", dealing.page.lamps)
    live.plug()
    dealing.sees("Shoe reader: Online", dealing.page.lamps)
    dealing.press("6")
    assert not live.status().holds


def test_it_says_when_it_is_cut_off_and_comes_back_with_the_same_cards(live, dealing):
    live.kill()
    dealing.sees("Cut off from the table")
    assert dealing.rung == 1
    assert not any(action and action.effect for action in dealing.page.menu.row)
    live.start()
    dealing.sees("The table was restarted")
    assert dealing.rows[0] == "BLACK 20: K♦ Q♠"
    wait(lambda: dealing.view.shoe_online)
    dealing.press("6")
    dealing.sees("Deal to Black.")


def test_rescanned_shows_the_move_asks_and_can_be_undone(live, dealing):
    dealing.scan("?? 2C 3H")
    dealing.press("4")
    dealing.sees(
        "3♥ the unread card? It will move from place 5 to place 3", dealing.page.dock.prompt
    )
    dealing.sees("Now: K♦ Q♠ ?? 2♣ [3♥]\nAfter: K♦ Q♠ [3♥] 2♣", dealing.page.felt.lists)
    assert live.status().holds == ("unread_card",)
    dealing.press("Enter + 4 Enter")
    assert dealing.rows[0] == "BLACK 29: K♦ Q♠ 3♥ 2♣ 4♣"
    dealing.tap("Undo 4♣")
    dealing.tap("Put 3♥ back")
    assert [place.card for place in live.status().felt] == ["KD", "QS", "??", "2C", "3H"]


def test_undo_names_a_card_that_was_keyed_elsewhere(live, dealing):
    dealing.press("+ 4 Enter")
    live.do("card", card="2H")
    dealing.catch_up()
    assert dealing.button("Undo 2♥").isEnabled()
