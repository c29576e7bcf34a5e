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
from croupier.table.state import Camera, Delivered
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
            a_shift,
            doubts,
            a_witness,
            a_camera,
            a_casino,
            the_clips,
            a_stake_that_had_left_prison,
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


def a_stake_that_had_left_prison(table):
    table.do("new-shoe")
    table.bet("cleo's aunt", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.step(decisions=system.restore(epoch=table.state.epoch + 1))
    table.do("renumber", coup=table.state.next_coup)
    table.do("clear-prison", player="cleo's aunt", cents=10_00, reason="Freed in a lost coup")
    table.do("reconciled", reason="The accounts agree")
    table.do("new-shoe")


def the_odd_jobs(table):
    table.step(
        decisions=[
            partial(system.change_roster, roster={"claire": "croupier, active, PIN 1"}),
            partial(system.step_clock, by_ms=2_000),
            partial(system.resume_journal, cause="The disk was full"),
            lambda _: [ev.ReplicaRefilled(0), ev.ReplicaAbandoned(0)],
            lambda _: [ev.PublishersReached({"public results": Delivered(1, 0, 0)})],
            lambda _: [ev.SignInTried("claire", "wrong_pin", "127.0.0.1")],
            lambda context: [ev.TookOver(context.state.coup, "spare/1", whole=True)],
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
    table.do("mute", player="cleo", reason="Insults")
    table.do("erase-chat", player="cleo")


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
    table.do("answer", coup=12, player="ada", verdict="upheld", text="Red did win")
    table.do("seen", by=Actor("ada", "player"), id=table.core.notices.of("ada")[0].id)
    table.do("note", coup=12, text="The player was told")
    table.do("adjust", id="sorry", player="ben", cents=1_00, reason="For the wait")
    table.bet("ada", Bet("inverse", 6_00, prison=True))
    table.deal(REFAIT)


def a_shift(table):
    roster = dict.fromkeys(("claire", "denis"), "croupier, active, PIN 1")
    table.step(
        decisions=[
            partial(system.change_roster, roster=roster),
            lambda _: [ev.StaffLocked("denis", table.now + 60_000, "127.0.0.1")],
            lambda _: [ev.RolesClashed("denis", "croupier", had="supervisor")],
            lambda _: [ev.ChildHung("office"), ev.PublisherReported("results", 7, "answered 410")],
        ]
    )
    table.do("resume-publisher", publisher="results")
    table.do("message", text="Ten minutes to your break")
    table.do("dismiss-message")
    table.do("open")
    for vacant_since in (None, 0, None):
        table.now += 600_000
        table.core.vacant_since = vacant_since
        table.step()
    table.do("signal", reason="relief")
    table.do("hand-over", by=SUPERVISOR, croupier="denis")
    table.do("hand-over", by=SUPERVISOR, croupier=CROUPIER.name)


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


def a_camera(table):
    settings, filmed = (
        table.settings,
        {"video": {"api_url": "http://recorder.invalid", "required": True}},
    )
    table.settings = Settings.model_validate(SECTIONS | filmed)
    table.restart()
    table.see(Camera("no_frames"))
    table.do("picture", on=False)
    table.see(Camera(recording=False))
    table.settings = settings
    table.restart()
    table.do("checked")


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


def the_clips(table):
    footage = ev.Footage("ab" * 32, 9_000, 1_000, 61_000, 1_000, ((20_000, 23_000),))
    events = [
        ev.ClipKept(12, footage),
        ev.ClipsDelayed("full"),
        ev.ClipSpaceLow(True, 9, 10),
        ev.ClipDropped(12, footage.sha256),
        ev.ClipLost(13, "no_recording"),
    ]
    table.step(decisions=[lambda _: events])


if __name__ == "__main__":
    make(Path(sys.argv[1]))
