import socket
import termios
import threading
import time
from types import SimpleNamespace

import psutil
import pytest
import serial
import serial.rfc2217

from drivers import link
from drivers.line import LineCodec
from drivers.port_options import PortOptions
from drivers.reading import CodecOptions, Reading
from tests.drivers.support import PATIENCE_S, Pty, codec, listening, told
from tests.drivers.test_ssi import ACE, ACK, SEND_PACKETS


@pytest.fixture
def box():
    """A serial-to-Ethernet box."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE_S)
        yield server


def url(scheme, box):
    return f"{scheme}://127.0.0.1:{box.getsockname()[1]}"


def test_cards_queued_before_the_port_opened_are_read(pty):
    pty.send(b"AS\r\nKH\r\n")
    with listening(pty.name) as table:
        assert told(table.next(3)) == ["online", "AS", "KH"]


def test_it_waits_for_a_missing_port_and_follows_it_through_a_replug(tmp_path):
    pty = Pty(tmp_path / "shoe")
    with listening(pty.name) as table:
        assert "plug the reader in" in table.until("offline")[0].detail
        for _ in range(3):
            pty.plug().send(b"AS\r\nK")
            assert told(table.next(2)) == ["online", "AS"]
            pty.unplug()
            half_a_frame, offline = table.next(2)
            assert (half_a_frame.raw, offline.kind) == (b"K", "offline")
    assert table.rest() == []


def test_it_follows_a_name_that_is_pointed_elsewhere(pty):
    with listening(pty.name) as table:
        table.until("online")
        other = Pty(pty.path).plug()
        other.send(b"AS\r")
        assert told(table.next(3)) == ["offline", "online", "AS"]
    other.unplug()


def test_stopping_delivers_what_had_come_and_leaves_nothing_open(pty):
    open_before = psutil.Process().num_fds()
    with listening(pty.name) as table:
        table.until("online")
        pty.send(b"AS\rK")
    assert told(table.rest()) == ["AS", "corrupt"]
    assert psutil.Process().num_fds() == open_before


def test_closing_leaves_dtr_up(pty):
    attributes = termios.tcgetattr(pty.slave)
    attributes[2] |= termios.HUPCL
    termios.tcsetattr(pty.slave, termios.TCSANOW, attributes)
    with listening(pty.name) as table:
        table.until("online")
    assert not termios.tcgetattr(pty.slave)[2] & termios.HUPCL


def test_a_card_is_acknowledged_to_the_reader_only_once_it_is_durable(pty):
    with listening(pty.name, "ssi", acknowledges=False) as table:
        assert pty.receive(len(SEND_PACKETS)) == SEND_PACKETS
        pty.send(ACE)
        readings = table.until("card")
        assert pty.receive(1, patience_s=0.2) == b""
        table.link.acknowledge(readings)
        assert pty.receive(len(ACK)) == ACK


def test_an_ack_is_not_sent_on_a_later_connection(pty):
    with listening(pty.name, "ssi", acknowledges=False) as table:
        pty.send(ACE)
        readings = table.until("card")
        pty.unplug()
        pty.plug()
        table.link.acknowledge(readings + table.until("online"))
        assert pty.receive(100, patience_s=0.3) == SEND_PACKETS


def test_with_the_journal_stopped_it_stays_bounded_and_loses_nothing(pty, monkeypatch):
    monkeypatch.setattr(link, "MAX_OUTSTANDING", 3)
    monkeypatch.setattr(link, "SAFE_PAUSE_S", 0.1)
    with listening(pty.name, acknowledges=False) as table:
        pty.send(b"AS\r2S\r")
        waiting = table.next(3)
        pty.send(b"3S\r")
        time.sleep(0.3)
        assert table.rest() == []
        table.link.acknowledge(waiting)
        assert told(table.next(2)) == ["corrupt", "3S"]


def test_a_flood_of_noise_comes_down_to_a_few_readings(pty):
    with listening(pty.name) as table:
        pty.send(b"\xff\xfe\r" * 20_000 + b"AS\r")
        readings = table.until("card")
    assert set(told(readings)) == {"online", "corrupt", "AS"}
    assert len(readings) < 40


def test_a_driver_that_fails_or_invents_a_card_does_not_end_the_link(pty):
    class Faulty(LineCodec):
        def feed(self, data, now):
            return [Reading("card", {b"1": "ace", b"2": "AS"}[data])]

    with listening(pty.name, Faulty(CodecOptions())) as table:
        table.until("online")
        for data, expected in [(b"0", "corrupt"), (b"1", "unread"), (b"2", "AS")]:
            pty.send(data)
            assert told(table.next()) == [expected]


def test_a_socket_loses_neither_its_first_bytes_nor_its_last(box):
    with listening(url("socket", box)) as table:
        for _ in range(2):
            with box.accept()[0] as connection:
                connection.sendall(b"AS\rKH\r2")
            assert told(table.next(5)) == ["online", "AS", "KH", "corrupt", "offline"]


@pytest.mark.parametrize(("last", "expected"), [(b"", ["online"]), (b"AS\r", ["online", "AS"])])
def test_a_flapping_port_stays_offline_until_it_lasts_or_names_a_card(
    box, monkeypatch, last, expected
):
    monkeypatch.setattr(link, "LONGEST_RETRY_S", 0.01)
    monkeypatch.setattr(link, "STEADY_S", 1000)
    with listening(url("socket", box)) as table:
        for _ in range(100):
            box.accept()[0].close()
        with box.accept()[0] as connection:
            assert told(table.rest()) == ["online", "offline"] * link.MAX_FLAPS
            monkeypatch.setattr(link, "STEADY_S", 1000 if last else 0.05)
            connection.sendall(last)
            assert told(table.next(len(expected))) == expected


def serve_rfc2217(box, line, opened):
    """One connection to pyserial's own server, closed straight after its last card."""
    with box.accept()[0] as connection:
        manager = serial.rfc2217.PortManager(line, SimpleNamespace(write=connection.sendall))
        connection.sendall(b"AS\r")
        connection.settimeout(0.02)
        while not opened.is_set():
            try:
                list(manager.filter(connection.recv(1024)))
            except TimeoutError:
                continue
        connection.sendall(b"KH\r")


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial.rfc2217")
def test_rfc2217_sets_the_rate_and_tells_a_closed_link_from_silence(box):
    opened = threading.Event()
    with serial.serial_for_url("loop://", 300) as line, listening(url("rfc2217", box)) as table:
        server = threading.Thread(target=serve_rfc2217, args=(box, line, opened), daemon=True)
        server.start()
        table.until("online")
        opened.set()
        server.join()
        box.close()
        assert told(table.until("offline")) == ["AS", "KH", "offline"]
        assert line.baudrate == 9600


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial.rfc2217")
@pytest.mark.parametrize(
    ("protocol", "options", "expected"),
    [
        ("line", PortOptions(), (8, "N", 1, False, True, True)),
        ("line", PortOptions("7E2", "rtscts", dtr=False), (7, "E", 2, True, True, False)),
        ("line", PortOptions(rts=False), (8, "N", 1, False, False, True)),
        ("ssi", PortOptions(), (8, "N", 1, False, False, True)),
        ("ssi", PortOptions(rts=True), (8, "N", 1, False, True, True)),
    ],
)
def test_the_far_port_is_set_as_asked(box, protocol, options, expected):
    opened = threading.Event()
    with (
        serial.serial_for_url("loop://") as line,
        listening(url("rfc2217", box), protocol, options=options) as table,
    ):
        server = threading.Thread(target=serve_rfc2217, args=(box, line, opened), daemon=True)
        server.start()
        table.until("online")
        opened.set()
        server.join()
        box.close()
    assert (line.bytesize, line.parity, line.stopbits, line.rtscts, line.rts, line.dtr) == expected


def test_a_pty_takes_flow_control_and_passes_the_parity_bit(pty):
    options = PortOptions("7E1", "rtscts", dtr=False)
    with listening(pty.name, codec("line", framing="7E1"), options=options) as table:
        pty.send(bytes.fromhex("B1 30 B1 30 8D"))
        assert told(table.next(2)) == ["online", "AS"]
        assert termios.tcgetattr(pty.slave)[2] & termios.CRTSCTS


def test_silence_ends_a_code_on_a_real_port(pty):
    with listening(pty.name, codec("line", end_ms=20)) as table:
        table.until("online")
        for data, card in [(b"1010", "AS"), (b"2100", "TH")]:
            pty.send(data)
            assert told(table.next()) == [card]
