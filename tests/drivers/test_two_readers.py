"""A served table with a witness, and one with a tag in each card."""

import os
import time
import tty

import pytest

from tests.harness import LiveTable, croupier, until

COUP = "KD QS JS 5H TD TH 9S 4D"


@pytest.fixture
def witness():
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    yield os.ttyname(theirs), lambda text: os.write(ours, text.encode())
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
        send("".join(f" [Game]<Card:{card}> " for card in COUP.split()))
        view = table.until(lambda view: len(view.witness.cards) == 8)
        assert (view.holds, view.witness.cure.card) == (("witness_disagrees",), "QS")
        table.do("card", card="QS", at=view.witness.cure.at)
        table.do("confirm")
        timeline = croupier("ctl", table.dir, "--as", "simon", "timeline", 1).stdout
        assert timeline.count("The witness read") == 8
    assert croupier("verify", table.dir).returncode == 0


def test_tags_count_once_and_are_remembered_across_a_kill(tmp_path):
    table = LiveTable(tmp_path, shoe={"unique_codes": True, "code_map": "tags.csv"})
    tags = {f"04A23B{number:02X}": card for number, card in enumerate(COUP.split())}
    table.folder.file("tags.csv").write_text("".join(f"{t},{card}\n" for t, card in tags.items()))
    with table:
        table.open()
        table.do("close")
        table.send(" ".join(tag for tag in tags for _ in range(3)))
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
