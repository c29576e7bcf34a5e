import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from drivers import DriverError, adapters
from drivers.following import Follower

OWN = "A5069RR4"


@pytest.fixture
def usb(monkeypatch, tmp_path):
    """Call it with all that is plugged in now, as (number, socket, serial number)."""
    monkeypatch.setattr(adapters, "DEV", tmp_path)
    monkeypatch.setattr(adapters, "INPUT_CLASS", tmp_path / "none")

    def plugged(*devices):
        ports = []
        for number, socket, serial in devices:
            ports.append(port := ListPortInfo(f"/dev/ttyUSB{number}"))
            port.vid, port.pid, port.location, port.serial_number = 0x10C4, 0xEA60, socket, serial
        monkeypatch.setattr(list_ports, "comports", lambda: ports)
        return adapters.adapters()

    return plugged


def alias(path, number):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(f"/dev/ttyUSB{number}")
    return str(path)


@pytest.mark.parametrize("serial", ["0001", None, OWN])
def test_twins_are_told_apart_by_their_sockets(usb, serial):
    shoe, witness = Follower("/dev/ttyUSB0"), Follower("/dev/ttyUSB1")
    both = usb((0, "1-1", serial), (1, "1-2", serial))
    assert (shoe.find(both), witness.find(both)) == ("/dev/ttyUSB0", "/dev/ttyUSB1")
    with pytest.raises(DriverError, match="has left USB socket 1-1"):
        shoe.find(usb((0, "1-2", serial)))
    swapped = usb((0, "1-2", serial), (1, "1-1", serial))
    assert (shoe.find(swapped), witness.find(swapped)) == ("/dev/ttyUSB1", "/dev/ttyUSB0")


@pytest.mark.parametrize("serial", ["0001", None, "00000000", "0123456789ABCDEF"])
def test_a_factory_serial_number_is_never_followed_to_another_socket(usb, serial):
    shoe = Follower("/dev/ttyUSB0")
    shoe.find(usb((0, "1-1", serial)))
    with pytest.raises(DriverError, match="plug it back into that socket"):
        shoe.find(usb((0, "1-2", serial)))


def test_a_serial_number_of_its_own_is_followed_to_another_socket(usb):
    shoe = Follower("/dev/ttyUSB0")
    shoe.find(usb((0, "1-1", OWN)))
    shoe.lost(usb())
    assert shoe.find(usb((3, "1-4", OWN))) == "/dev/ttyUSB3"


def test_a_twin_that_came_while_the_shoe_was_read_is_not_the_shoe(usb):
    shoe = Follower("/dev/ttyUSB0")
    shoe.find(usb((0, "1-1", OWN)))
    shoe.lost(left := usb((1, "1-2", OWN)))
    with pytest.raises(DriverError, match="no serial number tells it from /dev/ttyUSB1"):
        shoe.find(left)


def test_a_witness_that_never_came_does_not_take_the_shoe_under_its_name(usb):
    shoe, witness = Follower("/dev/ttyUSB0"), Follower("/dev/ttyUSB1")
    shoe.find(usb((0, "1-1", "0001")))
    replugged = usb((1, "1-1", "0001"))
    with pytest.raises(DriverError, match="leads to the adapter of /dev/ttyUSB0"):
        witness.find(replugged)
    assert shoe.find(replugged) == "/dev/ttyUSB1"


def test_the_ports_of_one_adapter_are_not_twins(usb):
    first, second = present = usb((0, "1-1:1.0", OWN), (1, "1-1:1.1", OWN))
    assert adapters.twins(first, present) == []
    assert Follower(second.device).find(present) == second.device


def test_a_name_that_twins_share_is_refused_and_the_sockets_is_offered(usb, tmp_path):
    by_id = alias(tmp_path / "serial/by-id/usb-CP2102", 0)
    by_path = alias(tmp_path / "serial/by-path/usb-0:1", 0)
    usb((0, "1-1", OWN))
    assert adapters.stable_name("/dev/ttyUSB0") == by_id
    usb((0, "1-1", "0001"))
    assert adapters.stable_name("/dev/ttyUSB0") == by_path
    both = usb((0, "1-1", OWN), (1, "1-2", OWN))
    assert adapters.stable_name("/dev/ttyUSB0") == by_path
    with pytest.raises(DriverError, match="could be /dev/ttyUSB0 or /dev/ttyUSB1"):
        Follower(by_id).find(both)
    assert Follower(by_path).find(both) == by_path
