"""The PDFs, read back as text."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from croupier.documents.accounts import Books
from croupier.documents.coup_pdf import write_pdf
from croupier.documents.coup_record import WholeRecord
from croupier.documents.report import Line, Report, Terms
from croupier.documents.report_files import MOST_PDF_LINES, write_report
from croupier.errors import CroupierError
from croupier.wire.queries.replies import CoupSummary, PlayerBets, ReportRow, SettledBet, Step
from croupier.wire.views import TableInfo

AT = "2026-03-01T21:30:00.000Z"
INFO = TableInfo("one", "live", "EUR", "en", "Europe/Paris", *[None] * 12)
COUP = CoupSummary(
    coup=7,
    status="confirmed",
    revision=1,
    opened_at=AT,
    ended_at=AT,
    shoe=2,
    croupier="claire",
    black=("KD", "QS", "TH", "6C"),
    red=("KH", "QC", "JS", "3D"),
    black_total=36,
    red_total=33,
    winner="red",
    colour="couleur",
    call="Rouge gagne et la couleur",
    players=1,
    staked=10_00,
    paid=20_00,
    incidents=(),
)


def text_of(path):
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)


def winner(name, stake=10_00, **books):
    bet = SettledBet("red", stake, False, False, None, 0, "won", 2 * stake, stake)
    return PlayerBets(name, "s", (bet,), stake, 2 * stake, 0, 0, stake, **books)


def step(kind="noted", **fields):
    return Step(position=1, at=AT, actor="simon", kind=kind, text="Something.", **fields)


def page(tmp_path, steps=(), bets=()):
    write_pdf(WholeRecord(INFO, "simon", AT, COUP, steps, bets, None), tmp_path / "coup.pdf")
    text = text_of(tmp_path / "coup.pdf")
    assert text.count("\f") == 1
    return text


def test_any_name_is_printed_as_text(tmp_path):
    names = ["<b>Zoë</b> &amp;", "Жанна", "Nguyễn", "שרה", "a😀", "b\u202ec", "李明", "민준"]
    text = page(tmp_path, bets=[winner(name) for name in names])
    for printed in (*names[:4], "a[U+1F600]", "b[U+202E]c"):
        assert printed in text
    faces = (tmp_path / "coup.pdf").read_bytes()
    assert b"STSong-Light" in faces
    assert b"HYGothic-Medium" in faces


def test_a_crowd_and_a_long_timeline_give_way_but_every_stake_is_counted(tmp_path):
    bets = [winner(f"p{n}", 1_00 + n * 1_00) for n in range(1000)]
    steps = [step(reason="w" * 900) for _ in range(300)] + [
        step("card_read", card="AS", raw="4153")
    ]
    text = page(tmp_path, steps, bets)
    for expected in ("p999", "other players", "€500,500.00", "steps are left out", "41 53"):
        assert expected in text


def test_many_casinos_and_endless_lines_stay_on_the_page(tmp_path):
    bets = [winner("ada", casino=f"casino{n}", currency="USD") for n in range(90)]
    assert "more sets of books" in page(tmp_path, [step(reason="x\n" * 400)], bets)


def line(table, day, staked, currency="EUR", cut=False):
    play = {"first_coup": 1, "last_coup": 2, "coups": 2, "void": 0, "incidents": {"keyed": 1}}
    money = {"staked": staked, "paid": 0, "house": staked, "expected": 0}
    row = ReportRow(label=day, started_at=AT, ended_at=AT, **play, **money)
    return Line(replace(INFO, id=table), Books(None, currency), row, cut)


def test_a_report_totals_each_currency_and_names_a_missing_table(tmp_path):
    day = "2026-03-01"
    lines = [line("one", day, 10_00), line("two", day, 5_00), line("three", day, 7_00, "USD")]
    report = Report.of(Terms(language="fr"), ["one", "two", "three"], lines, {"four": "Coupée."})
    write_report(report, "simon", tmp_path / "day.pdf")
    text = text_of(tmp_path / "day.pdf")
    totals = [each.split()[1:3] for each in text.splitlines() if each.startswith("Total")]
    assert totals == [["4", "15,00"], ["2", "7,00"]]
    assert "four n’y figure pas" in text


def test_a_report_stops_where_the_shortest_list_does():
    busy = [line("one", "2026-03-03", 1), line("one", "2026-03-02", 1, cut=True)]
    quiet = [line("two", "2026-03-02", 1), line("two", "2026-03-01", 1)]
    report = Report.of(Terms(), ["one", "two"], busy + quiet, {})
    assert report.lines == [*busy, quiet[0]]
    assert report.is_cut


def test_a_report_too_long_for_paper_is_still_saved_as_csv(tmp_path):
    report = Report.of(Terms(), ["one"], [line("one", "=1+1", 1)] * (MOST_PDF_LINES + 1), {})
    with pytest.raises(CroupierError, match="1,000 lines"):
        write_report(report, "simon", tmp_path / "all.pdf")
    write_report(report, "simon", tmp_path / "all.csv")
    assert (tmp_path / "all.csv").read_text().count(",'=1+1,") == MOST_PDF_LINES + 1


def test_saving_needs_no_qt():
    modules = "croupier.cli.control.saving, croupier.documents.coup_pdf, sys"
    subprocess.run(
        [sys.executable, "-c", f"import {modules}; sys.exit('PySide6' in sys.modules)"], check=True
    )
