from croupier.table.state import Message, Signal
from croupier.wire.private import Accepted
from tests.harness import CROUPIER, SUPERVISOR


def test_the_pit_s_line_stays_until_it_is_dismissed_or_taken_down(table):
    table.do("message", text=" Slow\n down ")
    table.restart()
    assert table.state.message == Message("Slow down", SUPERVISOR.name)
    table.do("dismiss-message")
    assert table.refusal("dismiss-message") == table.refusal("message") == "out_of_turn"
    table.do("message", text="Smile")
    table.do("message")
    assert table.state.message is None


def test_a_quiet_call_holds_nothing_and_the_players_hear_of_neither(table):
    table.do("open")
    step, heard = table.state.step, len(table.public)
    table.do("signal", reason="player", text="Abuse in the chat")
    table.do("message", text="On my way")
    assert table.state.signal == Signal("player", "Abuse in the chat", CROUPIER.name)
    assert (table.view.holds, table.state.step, len(table.public)) == ((), step, heard)
    assert isinstance(table.bet("ada", red=2_00), Accepted)
    table.do("answer-signal")
    assert table.refusal("answer-signal") == "out_of_turn"


def test_another_reason_replaces_the_call_and_the_wait_goes_on(table):
    table.do("signal", reason="cards")
    called = table.now
    assert table.refusal("signal", reason="cards") == "out_of_turn"
    table.do("signal", reason="relief")
    assert (table.state.signal.reason, table.state.since.signal) == ("relief", called)
