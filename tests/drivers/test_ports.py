import errno
import fcntl
import os
import socket
import struct
import subprocess
import sys

import pytest

from drivers import DriverError, ports, transports
from drivers.adapters import Adapter
from drivers.port_options import PortOptions
from drivers.ports import Port, explain
from tests.drivers.support import Pty, listening, told

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's own calls")
TIOCGEXCL = 0x80045440


def test_a_good_port_needs_no_explaining(pty):
    assert explain(pty.name) is None


@linux_only
def test_a_busy_port_names_who_has_it(pty):
    with listening(pty.name) as table:
        table.until("online")
        assert f"(process {os.getpid()}): stop that program" in explain(pty.name)


@linux_only
def test_a_program_that_has_a_real_device_open_with_no_lock_is_named(pty, monkeypatch):
    monkeypatch.setattr(transports, "is_pty", lambda _: False)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=pty.slave) as thief:
        assert f"cat (process {thief.pid})" in explain(pty.name)
    assert explain(pty.name) is None


def test_a_forbidden_port_names_the_group(pty, monkeypatch):
    def forbid(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    # Tests may run as root, whom no file's mode stops.
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbid)
        assert "usermod -aG " in explain(pty.name)


@linux_only
def test_a_port_that_systemd_forbids_names_the_unit_and_the_line(pty, monkeypatch, tmp_path):
    def forbid(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    major = os.major(pty.path.stat().st_rdev)
    (tmp_path / "devices").write_text(f"Character devices:\n  4 ttyS\n{major} ttyAMA\n")
    (tmp_path / "self").mkdir()
    monkeypatch.setattr(ports, "PROC", tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbid)
        in_a_container = explain(pty.name)
        (tmp_path / "self/cgroup").write_text("0::/system.slice/croupier-table@salon.service\n")
        in_a_unit = explain(pty.name)
    assert "the container" in in_a_container
    assert "edit croupier-table@salon.service`, add `DeviceAllow=char-ttyAMA rw`" in in_a_unit
    assert "usermod" not in in_a_container + in_a_unit


def test_other_causes_are_named(tmp_path):
    (tmp_path / "file").touch()
    assert "not a serial port" in explain(str(tmp_path / "file"))
    assert "not a serial port" in explain(str(tmp_path))
    assert "does not exist" in explain(str(tmp_path / "none"))
    assert "Windows name" in explain("COM3")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for scheme in ("socket", "rfc2217"):
            assert "refused" in explain(f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("name", ["socket://box", "socket://box:x", "tcp://box:1", "socket://:1"])
def test_a_malformed_address_is_refused_at_once(name):
    with pytest.raises(DriverError, match="socket://HOST:PORT"):
        Port(name)


@linux_only
def test_a_socket_probes_a_silent_peer():
    with socket.create_server(("127.0.0.1", 0)) as box:
        opened = transports.RawSocket(*box.getsockname())
        assert opened._socket.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert opened._socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 2
        opened.close()


@linux_only
def test_a_real_device_is_shut_to_programs_that_ask_for_no_lock(pty, monkeypatch):
    def is_exclusive():
        return struct.unpack("i", fcntl.ioctl(pty.slave, TIOCGEXCL, b"\0" * 4))[0]

    monkeypatch.setattr(transports, "is_pty", lambda _: False)
    opened = transports.PosixDevice(pty.name, 9600, PortOptions())
    assert is_exclusive()
    opened.close()
    assert not is_exclusive()


def test_a_port_with_no_descriptor_is_read_by_polling(pty):
    opened = transports.PolledDevice(pty.name, 9600, PortOptions())
    assert opened.read(1, None) == b""
    pty.send(b"AS\r")
    assert opened.read(1, None) + opened.read(1, None) == b"AS\r"
    opened.write(b"ok")
    assert pty.receive(2) == b"ok"
    opened.close()


def test_an_adapter_is_followed_to_its_new_name_and_a_stranger_is_left_alone(tmp_path, monkeypatch):
    first, second = Pty(tmp_path / "ttyUSB0").plug(), Pty(tmp_path / "ttyUSB1").plug()
    usb = [Adapter(first.name, "FT232R", "ours", True)]
    monkeypatch.setattr(ports, "adapters", lambda: list(usb))
    monkeypatch.setattr(transports, "is_pty", lambda _: False)
    with listening(first.name) as table:
        table.until("online")
        usb[:] = [Adapter(first.name, "FT232R", "the next table's", True)]
        first.unplug()
        table.until("offline")
        first.plug().send(b"2C\r")
        second.send(b"AS\r")
        usb.append(Adapter(second.name, "FT232R", "ours", True))
        assert told(table.next(2)) == ["online", "AS"]
    first.unplug()
    second.unplug()
