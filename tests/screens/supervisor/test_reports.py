"""One report across tables, on the real screen."""

import csv

from croupier.screens.supervisor.reports import ReportsPage
from tests.documents.test_pdfs import text_of
from tests.harness import RED_COULEUR, LiveTable
from tests.screens.supervisor.sitting import cells, click, words
from tests.screens.support import playing, wait


def test_one_report_covers_the_tables_and_names_one_that_is_lost(live, sit, tmp_path):
    (tmp_path / "other").mkdir()
    with LiveTable(tmp_path / "other", table={"id": "table-2"}) as other:
        other.until(lambda view: view.shoe_online and view.archive_online)
        other.do("new-shoe")
        for table, stake in ((live, 10_00), (other, 25_00)):
            with playing(table, "ada") as ada:
                ada.bet(table.open().coup, black=stake)
                table.deal(RED_COULEUR)
        simon = sit(live, other).sign_in()
        reports = simon.open(ReportsPage)
        wait(lambda: reports.refresh() or "+€35.00" in words(reports))
        assert [row[5] for row in cells(reports.listing)] == ["€10.00", "€25.00"]
        reports.save(tmp_path / "day.pdf")
        simon.sees("The report is saved")
        assert "+€35.00" in text_of(tmp_path / "day.pdf")

        reports.table.setCurrentIndex(2)
        click(reports, "Show")
        wait(lambda: "+€25.00" in words(reports))
        reports.table.setCurrentIndex(0)
    click(reports, "Show")
    simon.sees("table-2 is left out", reports)
    reports.save(tmp_path / "day.csv")
    wait((tmp_path / "day.csv").exists)
    there, lost = csv.DictReader((tmp_path / "day.csv").read_text().splitlines())
    assert (there["house_cents"], lost["table"], lost["house_cents"]) == ("1000", "table-2", "")
    assert lost["left_out"]
