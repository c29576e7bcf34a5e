"""`python -m tests.journal.specimen DIR` makes the table that is kept as a new format's fixture.

It is run once for each format. What is in `formats/` is never made again, or edited.
"""

import shutil
import sys
from functools import partial
from pathlib import Path

from croupier.admin.new_table import make_table
from croupier.auth.roster import Roster
from croupier.game.bets import Bet
from croupier.journal.writer import Journal
from croupier.settings import Settings
from croupier.table import events as ev
from croupier.table import system
from croupier.table.commands import Actor
from drivers.reading import Reading
from tests.harness import (
    BLACK_COULEUR,
    CROUPIER,
    PIN,
    RED_INVERSE,
    REFAIT,
    SUPERVISOR,
)
from tests.harness.casino import ADA, SECTIONS, CasinoTable


def make(path):
    folder = make_table(path)
    for person in (CROUPIER, SUPERVISOR):
        Roster(folder.staff).add(person.name, person.role, PIN)
    Journal.snapshot_bytes = 1_000
    table = CasinoTable(folder.journal, mode="timed")
    with table.journal:
        for part in (
            a_timed_coup,
            a_restore,
            the_odd_jobs,
            prison_and_a_correction,
            doubts,
            a_witness,
            a_casino,
        ):
            part(table)
        table.bet("ben", red=3_00)
        table.close_betting()
        table.scan("KS QH")
    folder.staff.rename(path / "staff.db")
    shutil.rmtree(folder.secrets)


def a_timed_coup(table):
    table.wait(30_000)
    table.do("close-table")
    table.wait(30_000)
    table.settings = Settings.model_validate(SECTIONS)
    table.restart()
    table.do("open-table")


def a_restore(table):
    table.step(decisions=system.restore(epoch=2))
    table.do("renumber", coup=11)
    table.do("reconciled", reason="The accounts agree")


def the_odd_jobs(table):
    table.step(
        decisions=[
            partial(system.change_roster, roster={"claire": "croupier, active, PIN 1"}),
            partial(system.step_clock, by_ms=2_000),
            partial(system.resume_journal, cause="The disk was full"),
            lambda _: [ev.SignInTried("claire", "wrong_pin", "127.0.0.1")],
        ]
    )
    table.do("prove")
    table.scan("AS 2S")
    table.do("end-proof")
    table.do("acknowledge", alarm="proof", note="Only a trial")
    table.do("manual", on=False)
    table.do("pause")
    table.do("resume")
    table.refusal("confirm")
    table.do("new-shoe")
    table.fund("cleo")
    table.attempt("transfer", id="out", player="cleo", cents=-9999_00)
    table.do("cash-out", id="all", player="cleo")
    table.do("block", player="cleo", reason="At her own request")


def prison_and_a_correction(table):
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.bet("ben", Bet("black", 20_00, insured=True), Bet("apres", 2_00))
    table.bet("ben", red=99_00)
    table.do("last-bets")
    table.deal(REFAIT)
    table.bet("ben", couleur=5_00)
    table.deal(BLACK_COULEUR)
    table.do("dispute", by=Actor("ada", "player"), coup=12, text="Red won")
    table.do("correct", coup=12, cards=RED_INVERSE.split(), reason="Seen on the video")
    table.do("note", coup=12, text="The player was told")
    table.do("adjust", id="sorry", player="ben", cents=1_00, reason="For the wait")
    table.bet("ada", Bet("inverse", 6_00, prison=True))
    table.deal(REFAIT)


def doubts(table):
    table.do("apres-off")
    table.bet("ada", black=4_00)
    table.scan("9C")
    table.do("burn")
    table.do("close")
    table.scan("?? 2C")
    table.do("rescanned")
    table.scan("2C? 2C?")
    table.do("count-repeat")
    table.do("dismiss")
    table.do("card", card="3C")
    table.do("undo")
    table.hear(Reading("corrupt", raw=b"\xff", memory="last frame"))
    table.do("checked")
    table.do("correct", cards=["2C", "4C"], reason="Misread")
    table.do("void", reason="A card fell from the table")


def a_witness(table):
    settings, watched = table.settings, {"table": {"second_person": True}, "witness": {}}
    table.settings = Settings.model_validate(SECTIONS | watched)
    table.restart()
    table.do("checked")
    table.close_betting()
    table.step(witnessed=[Reading("card", "KS", b"KS", memory="last frame")])
    table.scan("?? KS")
    table.do("rescanned")
    table.do("undo")
    table.do("dismiss")
    table.scan("QS JS 5H TD TH 9S 4D")
    table.wait(5_000)
    table.do("checked")
    table.do("approve")
    table.do("confirm")
    table.do("witness", on=False)
    table.settings = settings
    table.restart()
    table.do("new-shoe")


def a_casino(table):
    table.play(ADA, red=5_00)
    table.deal(RED_INVERSE)
    table.pay()
    coup = table.state.coup
    table.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="Seen on the video")
    table.answer(debt := table.unpaid()[0], "funds", message="Not enough funds")
    table.do("retry", id=debt.id)
    table.answer(debt, "funds")
    table.do("write-off", id=debt.id, reason="Goodwill")
    table.do("void", coup=coup, reason="A marked card")
    table.step(decisions=[partial(system.report_casinos, faults={"acme": "It does not answer."})])


if __name__ == "__main__":
    make(Path(sys.argv[1]))
