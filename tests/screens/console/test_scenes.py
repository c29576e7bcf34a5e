"""Every kind of moment, in every language, on the smallest screen and the largest."""

import itertools

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from croupier.game.bets import PAY_TABLE, Payoff
from croupier.locales import LANGUAGES
from croupier.screens.buttons import KeyButton
from croupier.screens.console.page import ConsolePage
from tests.screens.console.scenes import SCENES, stage

KEYPAD = {*"0123456789/*-+.", "Enter"}
FINGER_PX = 44


@pytest.fixture
def page(qtbot):
    qtbot.addWidget(page := ConsolePage())
    page.show()
    return page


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
    keys = [each.face.key for each in buttons]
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
        ("awaiting_casinos", "Do not draw yet"),
        ("approval", "A supervisor must approve"),
        ("witness_awaited", "Wait for the witness"),
        (
            "witness_fell_behind",
            "press 6.\n6 says that the shoe reader is right, and tells the sup",
        ),
        ("witness_saw_another_card", "press 9 for the supervisor"),
        ("witness_offline", "The witness is offline"),
        ("tag_again", "it was dealt before"),
        ("timed", "deals by itself"),
    ],
)
def test_the_top_says_what_is_happening(page, name, said):
    page.show_situation(*stage(name))
    assert said in page.banner.accessibleName()


def test_a_publisher_s_lag_is_in_view(page):
    page.show_situation(*stage("crowded"))
    assert "Publishers: Down, 123456 behind" in page.lamps.accessibleName()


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
