"""The catalogue's own test finds its gaps. These find words that never went through it."""

import pytest
from PySide6.QtWidgets import QWidget

from croupier.screens.console.refusals import explain
from croupier.wire.link import Reply
from tests.screens.console.scenes import SCENES, stage
from tests.screens.french import french_words, words_in

NAMES = {"claire", "marc", "simon", "english", "cou"}
"""Of the staff, of the next language, and of Couleur on a narrow card."""


def foreign_words(page, painted, name, language):
    now, menu = stage(name, language)
    page.show_situation(now, menu)
    painted.clear()
    page.grab()
    shown = (each for each in page.findChildren(QWidget) if each.isVisible())
    text = " ".join((*painted, *(each.accessibleName() for each in shown)))
    view = now.view
    as_they_are = words_in(
        f"{view.call} {view.red_call} {view.message.text if view.message else ''}"
    )
    return words_in(text) - french_words() - as_they_are - NAMES


@pytest.mark.parametrize("name", SCENES)
def test_no_english_is_left_in_a_scene(page, painted, name):
    assert foreign_words(page, painted, name, "fr") == set()


def test_english_is_found_where_there_is_some(page, painted):
    assert {"unread", "supervisor", "black"} <= foreign_words(page, painted, "unread", "en")


def test_the_table_s_refusals_are_in_french(live):
    live.open()
    refusals = [live.attempt(name) for name in ("open", "confirm", "undo", "burn", "new-shoe")]
    refusals.append(live.attempt("pause", by="claire"))
    for refusal in refusals:
        assert refusal.wording
        assert words_in(explain(refusal, "fr")) - french_words() - NAMES == set()


def test_a_refusal_that_comes_only_in_english_is_not_shown_so():
    refusal = Reply(id=1, ok=False, code="unheard_of", message="From a newer table.")
    assert "From a newer table." in explain(refusal, "en")
    assert words_in(explain(refusal, "fr")) <= french_words()
