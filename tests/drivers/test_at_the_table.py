"""Readers at the real table process."""

import contextlib
import os
import threading

import pytest

from croupier.journal.reader import JournalReader
from croupier.table import events as ev
from tests.drivers.support import Pty
from tests.drivers.test_ssi import ACE, ACE_AGAIN, ACK, SEND_PACKETS, packet
from tests.harness import LiveTable, until


@contextlib.contextmanager
def dealing(tmp_path, pty, protocol):
    with LiveTable(tmp_path, shoe={"port": pty.name, "protocol": protocol}) as table:
        table.open()
        table.do("close")
        yield table


def felt(view):
    return [each.card for each in view.felt]


def journalled(table):
    with JournalReader.open(table.folder.journal) as journal:
        return [entry.event for entry in journal.entries(0)]


def test_an_ssi_resend_counts_once_across_a_crash_whether_or_not_its_card_was_recorded(
    tmp_path, pty
):
    def hear(wanted):
        """The host's request comes again for as long as nobody answers it."""
        heard = b""
        while not heard.endswith(wanted):
            byte = pty.receive(1)
            assert byte, heard
            heard += byte

    def crash_then_send(data):
        table.kill()
        table.start()
        hear(SEND_PACKETS)
        pty.send(data)
        hear(ACK)
        return felt(table.status())

    with dealing(tmp_path, pty, "ssi") as table:
        pty.send(ACE)
        hear(SEND_PACKETS)
        hear(ACK)
        assert crash_then_send(ACE_AGAIN) == ["AS"]
        assert crash_then_send(packet(b"KH", 0x01)) == ["AS", "KH"]
        assert crash_then_send(packet(b"KH")) == ["AS", "KH", "KH"]
        assert table.status().holds == ("check_cards",)
    read = [event.raw for event in journalled(table) if isinstance(event, ev.CardRead)]
    assert read == [ACE.hex(), packet(b"KH", 0x01).hex(), packet(b"KH").hex()]


def test_a_cable_kicked_in_mid_row_keeps_the_cards_and_asks_for_a_check(tmp_path, pty):
    with dealing(tmp_path, pty, "line") as table:
        pty.send(b"KS\rQH\rJ")
        table.until(lambda view: len(view.felt) == 2)
        # Another pty takes the number, so the reader comes back under a new name.
        pty.unplug()
        usurper = Pty(tmp_path / "other").plug()
        assert table.until(lambda view: not view.shoe_online).holds == ("check_cards",)
        pty.plug().send(b"AC\r")
        assert table.until(lambda view: len(view.felt) == 3).shoe_online
        usurper.unplug()
        table.do("card", card="JD", at=3)
        view = table.do("checked")
        assert (felt(view), view.holds) == (["KS", "QH", "JD", "AC"], ())


@pytest.mark.parametrize("chatter", [b"\xff\xfe\r", b"NR\r", b"AS\r"])
def test_a_chattering_reader_neither_fills_the_journal_nor_shuts_out_the_staff(
    tmp_path, pty, chatter
):
    hush, sent = threading.Event(), []

    def chatter_on():
        while not hush.wait(0.001):
            with contextlib.suppress(BlockingIOError):
                sent.append(os.write(pty.master, chatter * 200))

    with dealing(tmp_path, pty, "line") as table:
        os.set_blocking(pty.master, False)
        reader = threading.Thread(target=chatter_on)
        reader.start()
        try:
            until(lambda: table.status() and sum(sent) > 40_000 * len(chatter))
            assert "supervisor_called" in table.do("pause").holds
        finally:
            hush.set()
            reader.join()
    assert len(journalled(table)) < 700
