import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.publish.cursors import Cursor
from croupier.publish.outbox import Outbox
from tests.harness import RED_COULEUR, REFAIT, Table


def outbox_of(table, events="public", cursor=None, jitter=0.0):
    outbox = Outbox(table.journal, "table-1", events, cursor or Cursor(), lambda: jitter)
    outbox.committed(table.journal.position)
    return outbox


def drain(outbox):
    messages = []
    while message := outbox.due(0):
        messages.append(message)
        outbox.delivered()
    return messages


@pytest.fixture(scope="module")
def busy():
    """With settlements that each make more messages than the outbox reads at once."""
    table = Table()
    for cards in (REFAIT, RED_COULEUR):
        for number in range(120):
            table.bet(f"p{number}", red=2_00)
        table.deal(cards)
    yield table
    table.close()


def test_nothing_goes_out_before_it_is_durable(table):
    outbox, before = outbox_of(table), list(table.public)
    table.deal(RED_COULEUR)
    assert [json.loads(message.body) for message in drain(outbox)] == before
    outbox.committed(table.journal.position)
    assert outbox.lag == len(table.public) - len(before)
    assert [json.loads(message.body) for message in drain(outbox)] == table.public[len(before) :]
    assert outbox.lag == 0


@pytest.mark.parametrize(
    ("jitter", "waits"), [(0.0, [0.25, 0.5, 1, 2, 4, 5, 5]), (1.0, [0.5, 1, 2, 4, 8, 10, 10])]
)
def test_the_wait_starts_under_a_second_and_grows_to_a_bound(table, jitter, waits):
    table.deal(RED_COULEUR)
    outbox = outbox_of(table, jitter=jitter)
    first = outbox.due(0)
    for wait in waits:
        outbox.failed(100, "down")
        assert (outbox.due(100 + wait - 0.01), outbox.due(100 + wait)) == (None, first)
    outbox.failed(0, "busy", retry_after_s=1e99)
    assert outbox.retry_at_s == 3600
    outbox.delivered()
    outbox.failed(0, "down")
    assert outbox.retry_at_s == waits[0]


@settings(max_examples=40)
@given(events=st.sampled_from(["public", "ledger"]), data=st.data())
def test_restarts_and_losses_at_any_point_skip_nothing(busy, events, data):
    everything = drain(outbox_of(busy, events))
    assert [message.seq for message in everything] == list(range(1, len(everything) + 1))
    outbox, held = outbox_of(busy, events), []
    for _ in range(4):
        for _ in range(data.draw(st.integers(0, outbox.lag))):
            held.append(outbox.due(0))
            outbox.delivered()
        if data.draw(st.booleans()):
            outbox = outbox_of(busy, events, outbox.cursor)
        else:
            del held[data.draw(st.integers(0, len(held))) :]
            outbox.resend_after(len(held))
        assert outbox.lag == len(everything) - len(held)
        outbox.due(0)
    assert held + drain(outbox) == everything


def test_a_journal_swapped_by_hand_is_sent_from_its_start(table, make_table):
    table.deal(RED_COULEUR)
    sent = drain(outbox := outbox_of(table))
    other = make_table(limits=2)
    other.deal(REFAIT)
    again = drain(outbox_of(other, cursor=outbox.cursor))
    assert [json.loads(message.body) for message in again] == other.public
    assert not {message.id for message in sent} & {message.id for message in again}
