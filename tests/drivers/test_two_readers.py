"""A served table with a witness, and one with a tag in each card."""

import os
import time
import tty
from functools import reduce
from operator import xor
from urllib.request import urlopen

import pytest

from croupier.auth.roster import Roster
from tests.harness import LiveTable, croupier, until

COUP = "KD QS JS 5H TD TH 9S 4D"


@pytest.fixture
def witness():
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    yield os.ttyname(theirs), lambda data: os.write(ours, data)
    os.close(ours)
    os.close(theirs)


def test_a_witness_of_another_protocol_catches_a_missed_card(tmp_path, witness):
    port, send = witness
    sections = {"table": {"second_person": True}, "witness": {"port": port, "protocol": "beetek"}}
    with LiveTable(tmp_path, **sections) as table:
        table.until(lambda view: view.witness.online)
        table.open()
        table.do("close")
        table.scan(COUP.replace("QS ", ""))
        send("".join(f" [Game]<Card:{card}> " for card in COUP.split()).encode())
        view = table.until(lambda view: len(view.witness.cards) == 8)
        assert (view.holds, view.witness.cure.card) == (("witness_disagrees",), "QS")
        table.do("card", card="QS", at=view.witness.cure.at)
        table.do("confirm")
        timeline = croupier("ctl", table.dir, "--as", "simon", "timeline", 1).stdout
        assert timeline.count("The witness read") == 8
    assert croupier("verify", table.dir).returncode == 0


def with_parity(text):
    return bytes(byte | byte.bit_count() % 2 << 7 for byte in text.encode())


def with_check_byte(text):
    body = text.encode() + b"\x03"
    return b"\x02" + body + bytes([reduce(xor, body)])


TAGS = {f"04A23B{number:02X}": card for number, card in enumerate(COUP.split())}
HABITS = {
    "7E1 and a heartbeat": (
        {"framing": "7E1", "ignore": ["MOTEVTHB:*"]},
        [with_parity(f"MOTEVTHB:001\r{card}\r") for card in COUP.split()],
    ),
    "a check byte": ({"check": "xor"}, [with_check_byte(card) for card in COUP.split()]),
    "no ending": ({"end_ms": 50}, [card.encode() for card in COUP.split()]),
    "spaced tags that repeat": (
        {"unique_codes": True, "code_map": "tags.csv"},
        [f"{bytes.fromhex(tag).hex(' ')}\r".encode() * 4 for tag in TAGS],
    ),
}


@pytest.mark.parametrize(("settings", "messages"), HABITS.values(), ids=HABITS)
def test_a_scanner_s_habits_are_read_alike_as_shoe_and_as_witness(
    tmp_path, witness, settings, messages
):
    port, send = witness
    table = LiveTable(tmp_path, shoe=settings, witness={"port": port, **settings})
    table.folder.file("tags.csv").write_text("".join(f"{t},{card}\n" for t, card in TAGS.items()))
    with table:
        table.until(lambda view: view.witness.online)
        table.open()
        table.do("close")
        for count, message in enumerate(messages, start=1):
            os.write(table.pty, message)
            send(message)
            table.until(lambda view, count=count: view.witness.agreed == count)
        table.do("confirm")


def test_a_witness_that_is_off_and_a_pin_reset_while_stopped_are_both_seen(tmp_path):
    with LiveTable(tmp_path, witness={"port": str(tmp_path / "unplugged")}) as table:
        table.do("witness", on=False)
        table.stop()
        Roster(table.folder.staff).set_pin("claire", "654321")
        table.start()

        def ask(*words):
            return croupier("ctl", table.dir, "--as", "simon", *words).stdout

        until(lambda: "The PIN of claire was reset" in ask("alarms"))
        assert "simon switched the witness off" in ask("alarms")
        with urlopen(f"{table.api}/metrics") as reply:
            metrics = reply.read().decode().splitlines()
        assert {"croupier_witness_online 0.0", "croupier_witness_off 1.0"} <= set(metrics)


def test_tags_count_once_and_are_remembered_across_a_kill(tmp_path):
    table = LiveTable(tmp_path, shoe={"unique_codes": True, "code_map": "tags.csv"})
    table.folder.file("tags.csv").write_text("".join(f"{t},{card}\n" for t, card in TAGS.items()))
    with table:
        table.open()
        table.do("close")
        table.send(" ".join(tag for tag in TAGS for _ in range(3)))
        assert table.until(lambda view: view.phase == "dealt").holds == ()
        table.do("confirm")
        table.kill()
        table.start()
        table.do("checked")
        table.open()
        table.do("close")
        opened = time.monotonic()
        # For its first second, the link takes any tag to have lain there through the restart.
        until(lambda: time.monotonic() > opened + 1.1)
        assert table.scan("04A23B00").holds == ("impossible_card",)
