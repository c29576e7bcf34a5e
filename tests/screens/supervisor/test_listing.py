"""The list that every page uses."""

from croupier.screens.supervisor.listing import ROW_HEIGHT, Column, Filler, Listing
from tests.screens.support import wait


def test_a_row_grows_when_its_text_no_longer_fits_on_a_line(qtbot):
    listing = Listing([Filler("What", str), Column("Bytes", lambda _: "4b")], wrap=True)
    qtbot.addWidget(listing)
    listing.resize(700, 200)
    listing.show()
    listing.show_records(["Les jeux ont été ouverts pour le coup 2, sabot 1."])
    wait(lambda: listing.columnWidth(0) > 500 and listing.rowHeight(0) == ROW_HEIGHT)
    listing.resize(300, 200)
    wait(lambda: listing.rowHeight(0) > ROW_HEIGHT)
