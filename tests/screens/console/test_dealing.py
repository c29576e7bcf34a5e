"""A pty, the real table, the real console and a real WebSocket client, together."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.harness import RED_COULEUR, REFAIT
from tests.screens.support import playing, wait


def test_a_coup_goes_from_the_reader_through_the_console_to_a_player(live, seat):
    with playing(live, "ada") as ada:
        seat.press("Enter")
        seat.sees("Faites vos jeux")
        assert ada.bet(1, red=10_00, inverse=4_00)["type"] == "accepted"
        seat.sees("1 player €14\nRed €10\nBlack €0\nCouleur €0\nInverse €4", seat.page.stakes)
        seat.press("Enter")
        seat.sees("Rien ne va plus\nDeal to Black.")
        seat.scan("KD QS 9H 7C")
        seat.sees("Six\nDeal to Red.")
        seat.scan("JH JC 8S 5D")
        seat.sees("Rouge gagne et la couleur")
        assert seat.rows == ["BLACK 36: K♦ Q♠ 9♥ 7♣", "RED 33: J♥ J♣ 8♠ 5♦"]
        seat.press("Enter")
        result = ada.next("result")
        assert result["black"] + result["red"] == RED_COULEUR.split()
        assert ada.next("settled")["net"] == 6_00
    seat.sees("Paid €20\nStaked €14", seat.page.stakes)


def test_a_coup_can_be_dealt_by_touch_alone(live, seat):
    seat.tap("Open betting")
    seat.tap("Close betting")
    seat.scan(REFAIT)
    seat.sees("Un après")
    seat.tap("Confirm")
    assert [past.coup for past in live.status().recent] == [1]


def test_a_key_hit_twice_takes_one_step(live, seat):
    seat.pause()
    seat.hit("Enter")
    seat.hit("Enter")
    seat.catch_up()
    seat.hit("Enter")
    seat.catch_up()
    assert live.status().phase == "betting"


def test_a_key_held_down_takes_one_step(live, seat):
    seat.press("Enter")
    for _ in range(3):
        seat.pause()
        seat.hit("Enter", repeat=True)
    seat.catch_up()
    assert live.status().phase == "betting"


def test_a_button_tapped_twice_takes_one_step(live, seat):
    seat.tap("Open betting")
    QTest.mouseClick(seat.button("Close betting"), Qt.MouseButton.LeftButton)
    seat.catch_up()
    assert live.status().phase == "betting"


def test_confirm_waits_for_the_last_card(live, seat):
    seat.press("Enter Enter")
    seat.scan("KD QS 9H 7C JH JC 8S")
    assert not seat.button("Confirm").isEnabled()
    seat.press("Enter")
    assert live.status().phase == "dealing"


def test_last_bets_counts_down(seat):
    seat.press("Enter 1")
    assert wait(lambda: seat.page.banner.shown.seconds) <= 10


def test_an_unfinished_shoe_is_changed_only_after_a_question(live, seat):
    seat.press("3")
    seat.sees("312 cards are left", seat.page.dock.prompt)
    seat.press(".")
    assert live.status().shoe == 1
    seat.press("3 Enter")
    assert live.status().shoe == 2


def test_a_question_is_dropped_when_the_table_moves_on(live, seat):
    seat.press("Enter 2")
    seat.sees("Cancel coup 1", seat.page.dock.prompt)
    live.do("close")
    seat.catch_up()
    assert not seat.page.menu.prompt
    assert live.status().phase == "dealing"


def test_space_draws_from_the_demo_s_shoe_but_not_during_a_hold(live, sit):
    drawn = []
    seat = sit(draw=lambda: drawn.append("a card"))
    seat.press("Enter Enter Enter Space Space")
    assert len(drawn) == 2
    seat.press("9 Space")
    assert len(drawn) == 2


def test_it_speaks_french(seat):
    seat.press("8")
    seat.sees("Appuyez sur Entrée pour ouvrir les jeux.")
    assert seat.button("Ouvrir les jeux").isEnabled()
