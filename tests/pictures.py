"""`python -m tests.pictures FOLDER`: pictures of the real screens and page, at a real table."""

import contextlib
import os
import random
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from croupier.game.coup import lay_out
from croupier.screens.supervisor.accounts import Who
from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.payments import PaymentsPage
from croupier.screens.supervisor.players import PlayersPage
from croupier.screens.supervisor.proving import ProvingPage
from croupier.screens.supervisor.reports import ReportsPage
from croupier.screens.supervisor.review import ReviewPage
from croupier.screens.supervisor.tile import READING_MS
from croupier.screens.theme import apply_theme
from simulators.casino.faults import Switch
from simulators.casino.ledger import Code
from simulators.shoe.cards import Shoe
from tests.gateway.web import browsing
from tests.gateway.web.places import ready
from tests.harness import PIN, RED_COULEUR, RED_INVERSE, LiveTable
from tests.harness.video import LACKING, MISSING, Camera, MediaServer
from tests.screens.casinos import BLACK_WINS, bet_on_red, with_casinos
from tests.screens.console.seat import Seat
from tests.screens.filmed import BROKEN, filmed, open_clip
from tests.screens.supervisor.sitting import Sitting, click, write
from tests.screens.support import playing, wait
from tests.screens.witnessed import Witnessed

PHONE = {"width": 390, "height": 800}


def play(table, players, coups):
    dice, shoes = random.Random(3), {}
    for _ in range(coups):
        view = table.open()
        for player in players:
            player.bet(view.coup, **{dice.choice(["red", "black", "couleur", "inverse"]): 20_00})
        shoe, cards = shoes.setdefault(view.shoe, Shoe(view.shoe)), []
        while not lay_out(cards).is_complete:
            cards.append(shoe.draw())
        table.deal(" ".join(cards))
    table.do("new-shoe")


def save(widget, name):
    QTest.qWait(300)
    widget.grab().save(f"{name}.png")


def page_and_console(table, browser, players):
    table.fund("player-4", 500_00)
    link, phone = (
        browsing.Seat(browser, size).join(table.url, table.token("player-4"))
        for size in (browsing.DESKTOP, PHONE)
    )
    seat = Seat(table, sign_in=("claire", PIN))
    wait(lambda: seat.window.link.live)
    for each in (link, phone):
        expect(each("#video .is-on-show")).to_be_visible()
    coup = table.open().coup
    for player in players:
        player.bet(coup, black=25_00, inverse=10_00)
    link.bet(red=20, couleur=10)
    phone.place(apres=2)
    phone.page.screenshot(path="page-phone.png")
    phone("#undo").click()
    save(seat.window, "console-betting")
    table.do("close")
    seat.scan("KD QS 9H 7C JH ??")
    save(seat.window, "console-hold")
    seat.press("+ /")
    save(seat.window, "console-keying")
    seat.press("Enter")
    seat.scan("8S 5D")
    players[1].say("Bonsoir, Claire!")
    wait(lambda: seat.page.chat.isVisible())
    save(seat.window, "console")
    assert table.do("confirm").recent[-1].black == tuple(RED_COULEUR.split()[:4])
    expect(link("#net")).to_be_visible()
    link.page.screenshot(path="page.png")
    for name in ("bets", "archive", "help"):
        for each, suffix in ((link, ""), (phone, "-phone")):
            each.go(name)
            expect(each("#page h3, #page .chart").first).to_be_visible()
            each.page.screenshot(path=f"page-{name}{suffix}.png")
    for name in ("lobby", "overlay"):
        link.page.goto(f"{table.url}/{name}", wait_until="networkidle")
        link.page.screenshot(path=f"page-{name}.png")
    seat.close()
    players[0].query(coup, "The last card of Noir looked like a two")


def supervisor(table, players):
    coup = table.open().coup
    players[1].bet(coup, red=30_00)
    table.do("close")
    table.scan("4H 9C QD 6S 5C KH")
    table.do("call")
    simon = Sitting(table)
    save(simon.window, "supervisor-sign-in")
    save(simon.sign_in().window, "supervisor-one-table")
    table.do("resume")
    alarms = simon.open(AlarmsPage)
    wait(lambda: alarms.listing.pick(lambda each: each.record.kind == "dispute"))
    save(simon.window, "supervisor-alarms")
    review = simon.open(ReviewPage)
    wait(lambda: review.results.pick(lambda each: each.record.coup == coup - 1))
    wait(lambda: review.record.summary)
    save(simon.window, "supervisor-review")
    review.record.save_pdf(Path("coup.pdf"))
    click(review, "Correct…")
    form = simon.form()
    write(form.cards, form.cards.text().replace("7C", "2C"))
    write(form.reason, "The video shows the 2 of clubs")
    save(wait(lambda: form.previewed and form), "supervisor-correct")
    simon.commit()
    simon.open(PlayersPage).show_player(Who("player-1"))
    save(simon.window, "supervisor-players")
    reports = simon.open(ReportsPage)
    reports.by.setCurrentIndex(2)
    reports.load()
    save(simon.window, "supervisor-reports")
    for kind, name in ((LogPage, "log"), (ProvingPage, "proving")):
        simon.open(kind)
        save(simon.window, f"supervisor-{name}")
    simon.close()


def room(folder):
    """Three tables: one calls, one has lost its reader, and one asks for relief."""
    with contextlib.ExitStack() as stack:
        tables = []
        for number in (1, 2, 3):
            (parent := Path(folder, str(number))).mkdir()
            table = stack.enter_context(LiveTable(parent, table={"id": f"table-{number}"}))
            play(table, [player := stack.enter_context(playing(table, "ada", 900_00))], 2)
            player.bet(table.open().coup, red=30_00)
            tables.append(table)
        for table, cards in zip(tables, ("4H 9C QD 6S 5C KH", "KD QS"), strict=False):
            table.do("close")
            table.scan(cards)
        tables[0].do("call")
        tables[1].unplug()
        tables[2].do("signal", reason="relief")
        simon = Sitting(*tables)
        simon.window.resize(1280, 720)
        simon.sees("to be relieved.")
        QTest.qWait(3000)  # For the clocks to show a time.
        save(simon.window, "supervisor-locked")
        simon.sign_in().window.resize(1440, 1000)
        wait(lambda: all(link.live for link in simon.window.links))
        save(simon.window, "supervisor-live")
        simon.window.resize(1280, 720)
        click(simon.window, "FR")
        tabs = simon.window.tabs
        for tab in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(tab)
            save(simon.window, f"supervisor-french-{tab}")
        simon.close()


def casinos(studio):
    """One casino refuses a win, and a correction leaves a debt at the other."""
    table = studio.table
    bet_on_red(studio)
    table.deal(RED_COULEUR)
    wait(lambda: not studio.acme.ledger.open_rounds() + studio.lucky.ledger.open_rounds())
    studio.acme.switches.on.append(Switch(Code.PLAYER_DISABLED, on="win"))
    bet_on_red(studio)
    table.deal(RED_INVERSE)
    wait(lambda: not studio.lucky.ledger.open_rounds())
    studio.lucky.ledger.deposit("ada", "JPY", -13_000_00)
    simon = Sitting(table).sign_in()
    simon.window.open_coup(simon.window.link, 1)
    record = simon.page.record
    wait(lambda: record.bets.records)
    record.tabs.setCurrentIndex(1)
    save(simon.window, "supervisor-casinos-review")
    record.save_pdf(Path("coup-casinos.pdf"))
    click(record, "Correct…")
    form = simon.form()
    write(form.cards, BLACK_WINS)
    save(wait(lambda: form.previewed and form), "supervisor-casinos-correct")
    simon.commit(reason="The video shows the 2 of clubs")
    simon.sees("1 debt")
    payments = simon.open(PaymentsPage)
    wait(lambda: payments.listing.pick(lambda each: each.is_debt))
    save(simon.window, "supervisor-payments")
    click(payments, "Open the player")
    save(simon.window, "supervisor-casinos-player")
    for kind, name in ((AlarmsPage, "alarms"), (ReportsPage, "reports"), (LogPage, "log")):
        simon.open(kind)
        save(simon.window, f"supervisor-casinos-{name}")
    simon.window.tabs.setCurrentIndex(0)
    save(simon.window, "supervisor-casinos-live")
    simon.close()


def second_eyes(table):
    """The shoe misses a card, the witness misreads one, and the croupier rescans another."""
    table.close_betting()
    seat, simon = Seat(table, sign_in=("claire", PIN)), Sitting(table).sign_in()
    simon.window.resize(1280, 720)
    wait(lambda: seat.window.link.live)
    seat.scan("KD JS 5H")
    table.witness("KD QS JS 5H")
    save(seat.window, "console-witness")
    save(simon.window, "supervisor-witness")
    seat.press("4")
    seat.scan("?? TH TD")
    seat.press("4")
    save(seat.window, "console-rescan")
    seat.press("Enter")
    seat.scan("9S 4D")
    table.witness("TD TH 9S 5D")
    seat.press("6")
    save(seat.window, "console-approval")
    QTest.qWait(READING_MS)
    save(simon.window, "supervisor-approval")
    click(simon.tile, "Approve")
    seat.sees("then press Enter")
    seat.press("Enter")
    table.do("witness", on=False)
    save(simon.window, "supervisor-witness-off")
    simon.window.open_coup(simon.window.link, 1)
    record = simon.page.record
    wait(lambda: record.summary)
    record.save_pdf(Path("coup-witness.pdf"))
    save(simon.window, "supervisor-witness-review")
    alarms = simon.open(AlarmsPage)
    wait(lambda: alarms.listing.pick(lambda each: each.record.kind == "witness_off"))
    click(alarms, "Acknowledge")
    save(simon.window, "supervisor-own-alarm")
    seat.close()
    simon.close()


def clips(table):
    simon = Sitting(table).sign_in()
    clip, timeline = open_clip(simon, BROKEN), simon.page.record.timeline
    timeline.pick(lambda step: step.card == "6C")
    save(simon.window, "supervisor-clip")
    clip.enlarge()
    save(clip.larger, "supervisor-clip-larger")
    simon.window.resize(1280, 720)
    simon.window.speak("fr")
    open_clip(simon, BROKEN)
    simon.page.record.timeline.pick(lambda step: step.kind == "picture_lost")
    save(simon.window, "supervisor-clip-french")
    simon.close()


def main(folder):
    if MISSING:
        sys.exit(f"This {LACKING}.")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    apply_theme(QApplication(["croupier"]))
    with contextlib.ExitStack() as stack:
        parent = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(MediaServer(parent, on_path={"record": False}))
        video = {"whep_url": server.settings["whep_url"]}
        table = ready(stack.enter_context(LiveTable(parent, video=video)))
        players = [stack.enter_context(playing(table, f"player-{n}", 900_00)) for n in (1, 2, 3)]
        browser = stack.enter_context(browsing.launch(stack.enter_context(sync_playwright())))
        Path(folder).mkdir(parents=True, exist_ok=True)
        stack.enter_context(contextlib.chdir(folder))
        play(table, players, 110)
        with Camera(server, table, width=960):
            page_and_console(table, browser, players)
        supervisor(table, players)
        with tempfile.TemporaryDirectory() as other:
            room(other)
        with tempfile.TemporaryDirectory() as other, with_casinos(other, "Salon Rouge") as studio:
            casinos(studio)
        with tempfile.TemporaryDirectory() as other, Witnessed(other) as witnessed:
            second_eyes(witnessed)
        with tempfile.TemporaryDirectory() as other, filmed(Path(other), width=960) as studio:
            clips(studio[0])


if __name__ == "__main__":
    main(sys.argv[1])
