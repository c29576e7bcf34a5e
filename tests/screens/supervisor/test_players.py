"""Who is at the table, and names that nobody has."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from croupier.screens.supervisor import seated
from croupier.screens.supervisor.players import PlayersPage
from tests.harness import RED_COULEUR
from tests.screens.supervisor.sitting import cells, click, write
from tests.screens.support import playing, wait


def test_those_at_the_table_are_listed_and_one_click_opens_a_history(live, simon, monkeypatch):
    with playing(live, "ada") as ada, playing(live, "bruno") as bruno:
        ada.bet(live.open().coup, red=10_00)
        live.deal(RED_COULEUR)
        bruno.bet(live.open().coup, black=25_00)
        page = simon.open(PlayersPage)
        seats = page.seated.listing
        wait(lambda: cells(seats) == [["bruno\nBlack", "€25", "€0.00"], ["ada", "", "+€10.00"]])
        spot = seats.visualRect(seats.model().index(1, 0)).center()
        QTest.mouseClick(seats.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        simon.sees("€110.00", page.balance)
        wait(lambda: "36–33 Red, Couleur" in str(cells(page.played)))

        assert ada.bet(2, red=30_00)["type"] == "accepted"
        wait(lambda: seats.records[0].player == "ada")
        assert seats.current.player == "ada"
        live.do("void", coup=1, reason="video")
        wait(lambda: len(page.played.records) == 4)
        assert [row[2:] for row in cells(page.played)[:2]] == [
            ["In play\nRed €30", "−€30.00", "€70.00"],
            ["Correction", "−€10.00", "€100.00"],
        ]
        assert [row[3] for row in cells(page.played)[2:]] == ["+€10.00", "+€100.00"]
        simon.sees("€70.00", page.balance)

        monkeypatch.setattr(seated, "PAGE", 1)
        page.seated.refresh()
        click(page, "▶")
        wait(lambda: [seat.player for seat in seats.records] == ["bruno"])


def test_a_mistyped_name_has_no_account_on_show_but_can_be_blocked(live, simon):
    live.fund("bruno")
    page = simon.open(PlayersPage)
    write(page.name, "bruno", enter=True)
    wait(lambda: page.played.records)
    write(page.name, "brunno", enter=True)
    simon.sees("No player is called “brunno”. Names like it: bruno.")
    assert not page.balance.isVisible()
    assert not page.played.isVisible()
    click(page, "Block that name…")
    simon.commit(reason="Barred before a first visit")
    simon.sees("Blocked", page.status)
