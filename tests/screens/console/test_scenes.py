"""Every kind of moment, in both languages, on the smallest screen and the largest."""

import itertools

import pytest
from PySide6.QtWidgets import QWidget

from croupier.screens.buttons import KeyButton
from croupier.screens.console.layout import Layout
from tests.screens.console.scenes import SCENES, stage

KEYPAD = {*"0123456789/*-+.", "Enter"}
FINGER_PX = 44


@pytest.fixture
def parts(qtbot):
    qtbot.addWidget(parts := Layout())
    parts.show()
    return parts


@pytest.mark.parametrize(("language", "size"), [("en", (3840, 2160)), ("fr", (1280, 720))])
@pytest.mark.parametrize("name", SCENES)
def test_all_is_on_the_screen_and_within_reach(parts, name, language, size):
    now, menu = stage(name, language)
    parts.resize(*size)
    parts.show_situation(now, menu)
    parts.grab()
    assert parts.banner.shown.guidance.headline
    assert parts.banner.shown.guidance.advice

    parts = [each for each in parts.children() if isinstance(each, QWidget) and each.isVisible()]
    assert all(parts.rect().contains(each.geometry()) for each in parts)
    apart = [each.geometry() for each in parts if each is not parts.dock.prompt]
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
        ("timed", "deals by itself"),
    ],
)
def test_the_top_says_what_is_happening(parts, name, said):
    parts.show_situation(*stage(name))
    assert said in parts.banner.accessibleName()


def test_a_publisher_s_lag_is_in_view(parts):
    parts.show_situation(*stage("crowded"))
    assert "Publishers: Down, 123456 behind" in parts.lamps.accessibleName()


def test_a_proof_lists_what_is_missing_and_extra(parts):
    parts.show_situation(*stage("proving"))
    assert parts.felt.proof.accessibleName().startswith("104 of 312 scanned")
    parts.show_situation(*stage("proved"))
    assert "24 missing" in parts.felt.proof.accessibleName()
    assert "1 extra: KC" in parts.felt.proof.accessibleName()
