"""The page knows no bet and no payout but those of the pay table that it is sent."""

import json

import pytest
from playwright.sync_api import expect

from tests.harness import BLACK_COULEUR, RED_COULEUR, TIE_35

OTHER = {
    "premium_percent": 5,
    "payoffs": [
        {"on": "red", "pays": 1, "even": True, "winner": "red"},
        {"on": "black", "pays": 1, "even": True, "winner": "black"},
        {"on": "couleur", "pays": 1, "even": True, "colour": "couleur"},
        {"on": "inverse", "pays": 1, "even": True, "colour": "inverse"},
        {"on": "both", "pays": 3, "even": True, "winner": "red", "colour": "couleur"},
        {"on": "apres", "pays": 9, "winner": "tie"},
        {"on": "exact", "pays": 45, "winner": "tie", "names_total": True},
        {"on": "sombre", "pays": 2, "winner": "black", "colour": "couleur"},
    ],
}


@pytest.fixture
def ada(live, tab, size):
    """At a real table, but told of another pay table."""

    def relay(page):
        def tell(text):
            message = json.loads(text)
            if message["type"] == "state":
                message["info"]["pay_table"] = OTHER
            page.send(json.dumps(message))

        page.connect_to_server().on_message(tell)

    seat = tab(size)
    seat.page.route_web_socket("**/feed", relay)
    live.fund(name := f"other-terms-{size['width']}")
    return seat.join(live.url, live.token(name))


def test_odds_premium_and_help_follow_the_pay_table(live, ada):
    live.open()
    for spot, odds in (("apres", 9), ("exact-31", 45), ("both", 3), ("sombre", 2)):
        expect(ada.spot(spot)).to_contain_text(f"{odds} to 1")
    ada.place(sombre=2)
    ada.is_told("Add a bet on Rouge, Noir, Couleur, Inverse or both")
    ada.place("insured", both=10)
    ada.is_told("Dashed chips")
    ada.shows("#slip li div:first-child small", ["2 to 1", "Insured for €0.50"])
    ada.shows("#confirm", "Confirm €12.50")
    assert (ada.barriers(), ada.clipped()) == ([], [])
    ada.go("help")
    ada.shows("#page", containing="You pay 5% of the stake")
    ada.shows(
        "#page dt:text-is('sombre') + dd",
        "The Noir row has the lower total. "
        "The first card of the Noir row has the winning row’s colour.",
    )


def test_the_spots_that_won_follow_the_pay_table(live, ada):
    for cards, won in (
        (RED_COULEUR, ["red", "couleur", "both"]),
        (BLACK_COULEUR, ["black", "couleur", "sombre"]),
        (TIE_35, ["apres", "exact-35"]),
    ):
        live.deal(cards, fresh=True)
        for spot in won:
            expect(ada.spot(spot)).to_contain_class("wins")
        expect(ada(".spot.wins")).to_have_count(len(won))
