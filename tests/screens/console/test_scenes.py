"""Every kind of moment, in every language, on the smallest screen and the largest."""

import itertools
from collections import defaultdict

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from croupier.game.bets import PAY_TABLE, Payoff
from croupier.locales import LANGUAGES
from croupier.screens import painting
from croupier.screens.buttons import KeyButton
from tests.screens.console.scenes import SCENES, stage

KEYPAD = {*"0123456789/*-+.", "Enter"}
FINGER_PX = 44


@pytest.mark.parametrize(
    ("language", "size"), [("en", (3840, 2160)), *((each, (1280, 720)) for each in LANGUAGES[1:])]
)
@pytest.mark.parametrize("name", SCENES)
def test_all_is_on_the_screen_and_within_reach(page, name, language, size):
    now, menu = stage(name, language)
    page.resize(*size)
    page.show_situation(now, menu)
    page.grab()
    assert page.banner.shown.guidance.headline
    assert page.banner.shown.guidance.advice

    parts = [each for each in page.children() if isinstance(each, QWidget) and each.isVisible()]
    assert all(page.rect().contains(each.geometry()) for each in parts)
    apart = [each.geometry() for each in parts if each is not page.dock.prompt]
    assert not any(one.intersects(other) for one, other in itertools.combinations(apart, 2))

    buttons = [each for each in parts if isinstance(each, KeyButton)]
    keys = [each.face.key for each in buttons if each.face.key or each.isEnabled()]
    assert len(keys) == len(set(keys))
    assert set(keys) <= KEYPAD
    assert all(min(each.width(), each.height()) >= FINGER_PX for each in buttons)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("repeat", "Was this card read twice?"),
        ("impossible", "a seventh copy"),
        ("keyed_impossible", "press 0 to undo it"),
        ("paused", "Paused by the supervisor"),
        ("shoe_finished", "Les cartes passent"),
        ("offline", "The shoe is offline"),
        ("manual", "key in each card"),
        ("onlooker", "claire is dealing"),
        ("restored", "Restored from a backup"),
        ("stopped", "The table has stopped"),
        ("replica_unreachable", "cannot reach its replica"),
        ("replica_lost", "replica has lost"),
        ("replaced", "A spare has taken over"),
        ("awaiting_casinos", "Do not draw yet"),
        ("approval", "A supervisor must approve"),
        ("witness_awaited", "Wait for the witness"),
        (
            "witness_fell_behind",
            "press 6.\n6 says that the shoe reader is right, and tells the sup",
        ),
        ("witness_saw_another_card", "press 9 for the supervisor"),
        ("witness_offline", "The witness is offline"),
        ("no_picture", "picture is lost\nDraw no card."),
        ("picture_lost_in_a_coup", "The picture is lost. Finish this coup."),
        ("tag_again", "it was dealt before"),
        ("timed", "deals by itself"),
        ("dealing", "Trois\nDeal to Red."),
        ("dealt", "Quatre. Rouge perd et la couleur"),
        ("proved", "Change the decks\nCards are missing"),
        ("short_decks_for_two", "Only a supervisor can start the next shoe."),
        ("voided", "The supervisor voided it. Put its 9 cards with the discards"),
        ("cancelled", "Coup 7 is void: stakes are returned\nIt was cancelled."),
        ("opening_burn", "Draw 3 more cards through the reader"),
        ("unread", "COUP 7"),
        ("cut_off", "COUP 7"),
    ],
)
def test_the_top_says_what_is_happening(page, name, said):
    page.show_situation(*stage(name))
    assert said in page.banner.accessibleName()


def test_a_publisher_s_lag_is_in_view(page):
    page.show_situation(*stage("crowded"))
    assert "Publishers: Down, 123456 behind" in page.lamps.accessibleName()


def test_the_camera_has_a_lamp_only_where_one_is_watched(page):
    page.show_situation(*stage("betting"))
    assert "Camera" not in page.lamps.accessibleName()
    page.show_situation(*stage("every_lamp"))
    assert "Camera: Not recording" in page.lamps.accessibleName()


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_word_is_cut_off_when_every_lamp_is_there(page, language, monkeypatch):
    page.resize(1280, 720)
    page.show_situation(*stage("every_lamp", language))
    drawn, fit = [], painting._fit_line
    monkeypatch.setattr(painting, "_fit_line", lambda *a: drawn.append(fit(*a)) or drawn[-1])
    page.lamps.grab()
    words = {each for lamp in page.lamps.shown for each in (lamp.title, lamp.text)}
    assert len(page.lamps.shown) == 8
    assert words <= {text for face, text in drawn if face.pixelSize() >= 10}


def test_the_wallets_have_a_lamp_only_where_there_are_casinos(page):
    page.show_situation(*stage("betting"))
    assert "wallets" not in page.lamps.accessibleName()
    page.show_situation(*stage("awaiting_casinos"))
    assert "Casinos’ wallets: 1 of 2 offline" in page.lamps.accessibleName()


def test_a_proof_lists_what_is_missing_and_extra(page):
    page.show_situation(*stage("proving"))
    assert page.felt.proof.accessibleName().startswith("104 of 312 scanned")
    page.show_situation(*stage("proved"))
    assert "24 missing" in page.felt.proof.accessibleName()
    assert "1 extra: KC" in page.felt.proof.accessibleName()


def test_a_proof_names_the_very_codes(page):
    page.show_situation(*stage("proved_by_codes"))
    said = page.felt.proof.accessibleName()
    assert "missing: K♦ 04A23B1C, 5♠ 04A23B2F\nCodes that do not belong: 04FF0001" in said


def test_the_stakes_follow_the_pay_table(page):
    now, menu = stage("betting", "fr")
    payoffs = (*PAY_TABLE.payoffs[::-1], Payoff("refait", 40, winner="tie"))
    info = replace(now.info, pay_table=replace(PAY_TABLE, payoffs=payoffs))
    page.show_situation(now._replace(info=info), menu)
    page.grab()
    names = [line.split()[0] for line in page.felt.tableau.accessibleName().splitlines()[1:]]
    assert names == ["Exact", "Après", "Inverse", "Couleur", "Noir", "Rouge", "Refait"]


def test_each_key_keeps_its_place_whatever_the_phase(page):
    places = defaultdict(set)
    for name in SCENES:
        now, menu = stage(name)
        if not now.asking:
            page.show_situation(now, menu)
            for button in filter(QWidget.isVisible, page.findChildren(KeyButton)):
                places[button.face.key].add(button.geometry().getRect())
    assert set(places) == KEYPAD
    assert [key for key, found in places.items() if len(found) > 1] == []


def test_prison_is_shown_on_its_chance_and_then_its_fate(page):
    page.show_situation(*stage("prison_betting"))
    assert "Red €55, In prison €20" in page.felt.tableau.accessibleName()
    page.show_situation(*stage("prison_decided"))
    fates = "PRISON: Freed: Red €20 · Couleur €10.  Lost: Black €15."
    assert page.strips.accessibleName() == fates


def test_a_void_s_stakes_are_returned_and_not_paid(page):
    page.show_situation(*stage("voided"))
    assert "Returned €117" in page.stakes.accessibleName()


def test_the_place_picker_has_both_rows_and_each_place_s_result():
    _, menu = stage("place_decides")
    black, red = ([each.face for each in row.actions] for row in menu.places)
    assert [face.picture for face in black] == ["KD", "QS", "9H", "7C"]
    assert [face.picture for face in red] == ["JH", "8S", "5D"]
    assert {face.result[:2] for face in red} == {menu.main.face.result[:2]} == {("36–33", "red")}
    assert {face.result[0] for face in black} == {"39–30…"}


def test_both_rows_stay_in_view_when_the_places_outnumber_the_keys():
    _, menu = stage("fifteen_places")
    black, red = ([each.face.key for each in row.actions] for row in menu.places)
    assert (black, red) == ([""] * 8, [""] * 5 + ["1", "2", "+"])
    assert [menu.find(key).effect.at for key in "12"] == [14, 15]


def test_a_hold_shows_its_own_age_and_not_the_phase_s(page):
    now, menu = stage("unread")
    now.view.phase_ms = 600_000
    now.view.hold_details = (replace(now.view.hold_details[0], lasted_ms=60_000),)
    page.show_situation(now._replace(age_ms=5_000), menu)
    assert page.banner.shown.lasted == "1:05"


def test_a_console_with_no_loudspeaker_says_so(page):
    page.show_situation(*stage("witness_awaited"))
    assert "Loudspeaker" not in page.lamps.accessibleName()
    page.show_situation(*stage("witness_and_no_loudspeaker"))
    assert "Loudspeaker: No sound" in page.lamps.accessibleName()
