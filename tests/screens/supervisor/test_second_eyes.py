"""Approvals, the witness, and a scanner that types into the screen."""

from typing import get_args

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from croupier.screens.scanner_guard import QUIET_MS
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor.advice import ADVICE
from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.proving import ProvingPage
from croupier.table.state import Act, Judgement, Proof
from croupier.wire.queries.replies import AlarmKind, Incident
from tests.screens.supervisor.sitting import click
from tests.screens.support import wait
from tests.screens.witnessed import COUP, Witnessed


@pytest.fixture
def live(tmp_path):
    with Witnessed(tmp_path) as table:
        yield table


def test_every_alarm_incident_and_judgement_has_words():
    assert set(ADVICE) == set(get_args(AlarmKind))
    assert set(words.INCIDENTS) == set(get_args(Incident))
    assert len({words.judgement(Judgement(act, "claire", "KD", 2)) for act in get_args(Act)}) == 7


def test_approval_shows_what_changed_and_a_stale_tile_approves_nothing(live, simon):
    live.do("witness", on=False)
    live.close_betting()
    live.scan(COUP)
    live.do("card", card="AH", at=4)
    live.do("burn")
    simon.open(LogPage)
    simon.sees("Coup 1 needs your approval.", simon.window.banner)
    click(simon.window.banner, "Show me")
    simon.sees("claire keyed in A♥ as card 4.\nAs read: K♦ Q♠ J♠ 5♥ / 10♦ 10♥ 9♠ 4♦ (35–33 Red")
    simon.sees("Now: K♦ Q♠ J♠ A♥ / 5♥ 10♦ 10♥ 9♠ (31–34 Black")
    simon.tile._redraw.blockSignals(True)
    step = live.do("card", card="KH", at=8).step
    wait(lambda: simon.window.link.state.step == step)
    click(simon.tile, "Approve")
    simon.sees("The table has moved on")
    assert live.status().approval
    simon.tile.refresh()
    simon.sees("claire keyed in K♥ as card 8.")
    click(simon.tile, "Approve")
    wait(lambda: not live.status().approval)


def test_the_witness_is_switched_off_and_another_must_acknowledge_that(live, simon):
    simon.sees("Witness online")
    simon.tile.witness.trigger()
    simon.sees("one reader alone decides")
    alarms = simon.open(AlarmsPage)
    click(alarms, "Acknowledge")
    simon.sees("another supervisor must acknowledge it", alarms)
    simon.window.tabs.setCurrentIndex(0)
    click(simon.tile, "Switch it on")
    wait(lambda: not live.status().witness.off)


def test_both_lists_are_shown_and_the_timeline_gathers_the_readings(live, simon):
    live.close_betting()
    live.scan("KD QS JS")
    live.witness("KD QS 2S")
    simon.sees("from card 3.\nShoe: K♦ Q♠ [J♠]\nWitness: K♦ Q♠ [2♠]")
    simon.window.open_coup(simon.window.link, 1)
    record = simon.page.record

    def readings():
        return [step for step in record.timeline.records if step.kind == "witness_read"]

    wait(lambda: [step.text for step in readings()] == ["The witness read K♦ Q♠ 2♠."])
    record.each_reading.setChecked(True)
    wait(lambda: [step.raw for step in readings()] == ["4b440d", "51530d", "32530d"])


def test_a_proof_names_the_codes(simon):
    page, link = simon.open(ProvingPage), simon.window.link
    proof = Proof("full", 311, ("KD",), (), 0, {"04A2": "KD"}, ("04FF",))
    link.state = replace(link.state, proof=proof)
    page.refresh()
    assert page.verdict.text() == "1 missing, 0 extra, 1 foreign code"
    assert page.codes.text() == "Missing codes: K♦\u00a004A2\nForeign codes: 04FF"


def test_a_scanner_submits_no_form_but_a_person_does(live, simon):
    live.close_betting()
    dialogs.add_note(simon.window, simon.window.link, 1)
    form = simon.form()
    wait(lambda: QApplication.focusWindow() is form.windowHandle())
    for key in (Qt.Key.Key_2, Qt.Key.Key_1, Qt.Key.Key_Return):
        QTest.keyClick(form.windowHandle(), key)
    simon.sees("A scanner is typing")
    assert simon.forms == [form]
    assert form.fields["Note"].text() == "21"
    QTest.qWait(2 * QUIET_MS)
    QTest.keyClick(form.windowHandle(), Qt.Key.Key_Return)
    wait(lambda: not simon.forms)
