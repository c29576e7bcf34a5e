"""A supervisor's work at a table with casinos."""

import subprocess

import pytest

from croupier.screens.supervisor.accounts import Books, Who
from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.payments import PaymentsPage
from croupier.screens.supervisor.players import PlayersPage
from croupier.screens.supervisor.reports import ReportsPage
from croupier.screens.supervisor.review import ReviewPage
from simulators.casino.faults import Fault, Switch
from simulators.casino.ledger import Code
from tests.harness import RED_COULEUR, croupier
from tests.screens.casinos import BLACK_WINS, bet_on_red, with_casinos
from tests.screens.supervisor.sitting import cells, click, words, write
from tests.screens.support import wait

LUCKY_ADA = Who("ada", "lucky", "JPY")


@pytest.fixture
def studio(tmp_path):
    with with_casinos(tmp_path) as studio:
        yield studio


def win(studio):
    bet_on_red(studio)
    studio.table.deal(RED_COULEUR)


def rows(page, count):
    """Without the time."""
    wait(lambda: len(page.listing.records) == count)
    return sorted([cell for cell in row[1:] if cell] for row in cells(page.listing))


def pdf(record, path):
    record.save_pdf(path)
    wait(path.exists)
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)


def test_a_table_with_no_casinos_shows_nothing_of_them(simon):
    tabs = simon.window.tabs
    assert "Payments" not in [tabs.tabText(n) for n in range(tabs.count()) if tabs.isTabVisible(n)]
    assert not simon.open(PlayersPage).whose.at.isVisible()


def test_refused_wins_are_retried_together(studio, sit):
    for casino in (studio.acme, studio.lucky):
        casino.switches.on.append(Switch(Code.PLAYER_DISABLED, on="win"))
    win(studio)
    simon = sit(studio.table).sign_in()
    simon.sees("At acme: 1 refused payment. At lucky: 1 refused payment.", simon.tile)
    simon.open(LogPage)
    simon.sees("Salon <b>Rouge: At acme: 1 refused payment.", simon.window.banner)
    click(simon.window, "Show me")
    page = simon.page
    acme, lucky = rows(page, 2)
    assert acme[:-1] == ["acme (EUR)", "ada", "1", "Win", "+€20.00", "Refused"]
    assert lucky[:-1] == ["lucky (JPY)", "ada", "1", "Win", "+¥4,000", "Refused"]
    assert "Player disabled" in acme[-1]

    for casino in (studio.acme, studio.lucky):
        casino.switches.on.clear()
    page.listing.selectAll()
    click(page, "Retry 2")
    rows(page, 0)
    assert studio.acme.ledger.balance("ada", "EUR") == 110_00
    assert studio.lucky.ledger.balance("ada", "JPY") == 12_000_00


def test_a_correction_leaves_a_debt_which_is_written_off(studio, sit, tmp_path):
    win(studio)
    wait(lambda: studio.lucky.ledger.balance("ada", "JPY") == 12_000_00)
    studio.lucky.ledger.deposit("ada", "JPY", -12_000_00)
    simon = sit(studio.table).sign_in()
    review = simon.open(ReviewPage)
    wait(lambda: review.record.summary)
    click(review, "Correct…")
    form = simon.form()
    write(form.cards, BLACK_WINS)
    wait(lambda: form.previewed)
    for total in ("−€10.00 for the table's own", "−€20.00 at acme", "−¥4,000 at lucky"):
        assert total in form.total.text()
    assert cells(form.gains)[0] == ["ada", "lucky (JPY)", "", "−¥4,000", "At the casino"]
    simon.commit(reason="The video shows a two")

    alarms = simon.open(AlarmsPage)
    wait(lambda: alarms.listing.pick(lambda each: each.record.kind == "debt"))
    click(alarms, "Open the player")
    simon.sees("Owes ¥4,000")
    page = simon.open(PaymentsPage)
    assert rows(page, 1)[0][3:6] == ["Correction", "−¥4,000", "Debt"]
    page.listing.selectRow(0)
    click(page, "Write off…")
    simon.sees("¥4,000 owed by ada (lucky, JPY)", simon.form())
    simon.commit(reason="Our error")
    rows(page, 0)
    simon.sees("Allowed", simon.open(PlayersPage))
    log = simon.open(LogPage)
    wait(lambda: "Our error" in str(cells(log.listing)))
    assert "\x1f" not in "".join(cell for row in cells(log.listing) for cell in row)
    simon.window.open_coup(simon.window.link, 1, LUCKY_ADA)
    wait(lambda: "Our error" in str(cells(review.record.timeline)))
    assert "Our error" not in pdf(review.record, tmp_path / "hers.pdf")


def test_a_failing_casino_s_payment_waits_and_cannot_be_written_off(studio, sit):
    bet_on_red(studio)
    studio.acme.switches.on.append(Switch(Fault.ERROR_BEFORE))
    studio.table.deal(RED_COULEUR)
    simon = sit(studio.table).sign_in()
    simon.sees("The wallet of acme is failing", simon.tile)
    assert "House −35 units" in words(simon.tile)
    click(simon.tile, "Payments")
    assert rows(simon.page, 1)[0][-1] == "Waiting"
    simon.page.listing.selectRow(0)
    assert simon.page.retry.isEnabled()
    assert not simon.page.write_off.isEnabled()


def test_three_players_of_one_name_are_kept_apart(studio, sit, tmp_path):
    win(studio)
    simon = sit(studio.table).sign_in()
    record = simon.open(ReviewPage).record
    wait(lambda: record.bets.records)
    assert [(row[1], row[-1]) for row in cells(record.bets)] == [
        ("", "+€5.00"),
        ("acme (EUR)", "+€10.00"),
        ("lucky (JPY)", "+¥2,000"),
    ]

    everyone = pdf(record, tmp_path / "all.pdf")
    totals = [line.split()[-1] for line in everyone.splitlines() if "In all" in line]
    assert totals == ["+€5.00", "+€10.00", "+¥2,000"]
    simon.window.open_coup(simon.window.link, 1, LUCKY_ADA)
    wait(lambda: len(record.bets.records) == 1)
    hers = pdf(record, tmp_path / "hers.pdf")
    assert "¥2,000" in hers
    assert "€" not in hers
    assert "acme" not in hers

    reports = simon.open(ReportsPage)
    simon.sees("−€5.00", reports)
    reports.books.choose(Books("lucky", "JPY"))
    click(reports, "Show")
    simon.sees("−¥2,000", reports)

    players = simon.open(PlayersPage)
    players.show_player(LUCKY_ADA)
    simon.sees("¥12,000", players)
    assert not players.adjust.isVisible()
    click(players, "Block…")
    simon.commit(reason="Asked to be")
    coup = studio.table.open().coup
    answers = [ada.bet(coup, red=n) for ada, n in zip(studio.adas, (200, 200_00, 200), strict=True)]
    assert [each["type"] for each in answers] == ["accepted", "refused", "accepted"]
    players.show_player(Who("bob", "lucky", "JPY"))
    simon.sees("No player is called “bob”", players)


def test_after_a_restore_rounds_are_marked_and_forgotten_ones_entered(studio, sit, tmp_path):
    table, backup, ledger = studio.table, tmp_path / "backup", studio.acme.ledger
    coup = table.open().coup
    assert studio.adas[1].bet(coup, red=2000_00)["type"] == "accepted"
    assert croupier("backup", table.dir, backup).returncode == 0
    assert studio.adas[0].bet(coup, red=10_00)["type"] == "accepted"
    table.kill()
    assert croupier("restore", backup, table.dir, "--backup-only").returncode == 0
    table.start()
    simon = sit(table).sign_in()
    simon.sees("At lucky: 1 held payment.")
    page = simon.open(PaymentsPage)
    assert rows(page, 1) == [["lucky (JPY)", "ada", "1", "Stake back", "+¥2,000", "Held"]]
    page.listing.selectRow(0)
    assert not page.retry.isEnabled()
    click(page, "Mark the round…")
    mark = simon.form().findChild(type(page.status))
    mark.setCurrentIndex(mark.findData("rollback"))
    simon.commit()
    wait(lambda: studio.lucky.ledger.balance("ada", "JPY") == 10_000_00)

    (round_,) = ledger.open_rounds()
    click(page, "Forgotten round…")
    bets = " ".join(round_.bets)
    simon.commit(casino="acme", currency="eur", player="ada", round=round_.id, bets=bets)
    wait(lambda: not ledger.open_rounds())
    assert ledger.balance("ada", "EUR") == 100_00
