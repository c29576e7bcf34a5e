"""Every event that the log or a timeline can show has its own sentence, in each language."""

import pytest

from croupier.archive import narration
from croupier.table import events as ev

EVENTS = [
    (ev.HandedOver(4, "marc", "claire"), "marc relieved claire in coup 4."),
    (ev.DutyTaken("marc", handed_over=True), "The table was handed over to marc."),
    (ev.StaffLocked("marc", 0), "Wrong PINs locked marc out for a time."),
    (ev.MessageSent("Slow down", "simon"), "A message was put on the console."),
    (ev.MessageCleared(read=True), "The croupier read the message."),
    (ev.Signalled("relief", "claire"), "claire called quietly, to be relieved."),
    (ev.SignalAnswered(), "The quiet call was answered."),
    (ev.Unattended(True, 300_000), "The table had been open with no croupier for 5 min."),
    (ev.Stalled(True, 45_000), "Play had not moved on for 45 s."),
    (ev.ShoeChanged(3, decks="blue"), "Shoe 3 was started, with the decks blue."),
    (
        ev.RolesClashed("marc", "croupier", "supervisor"),
        "marc was a supervisor here, and took the studio's role of croupier.",
    ),
]


@pytest.mark.parametrize(("event", "english"), EVENTS)
def test_what_happens_in_the_room_is_logged_in_both_languages(event, english):
    assert type(event) in narration.TOPIC_OF
    assert narration.sentence(event) == english
    assert narration.sentence(event, "fr") != english


def test_a_change_of_staff_is_translated_but_not_the_name():
    change = "active supervisor: {x}: not on the staff → supervisor, active, PIN 1"
    assert narration.sentence(ev.RosterChanged({}, (change,)), "fr").endswith(
        "active supervisor: {x}: hors du personnel → chef de table, actif, Code 1."
    )
