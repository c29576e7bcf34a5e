"""My bets: the page and the CSV add up, and each entry can be found and queried."""

import csv
import io
import random
import re
from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.formulas import FORMULAS
from tests.gateway.web.browsing import DESKTOP
from tests.harness import BLACK_COULEUR, BLACK_INVERSE, RED_COULEUR, REFAIT, TIE_35

HOSTILE = "<img src=x onerror=alert(1)>"
SMALLEST = {"width": 320, "height": 568}
RESULTS = [RED_COULEUR, BLACK_INVERSE, TIE_35, REFAIT, REFAIT]


def entry(coup):
    return f"#page [data-coup='{coup}']"


def play(live, seat, cards, cover=None, **units):
    coup = live.open().coup
    if units:
        seat.bet(cover, **units)
    live.deal(cards, fresh=True)
    return coup


def read_csv(text, separator=","):
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))


def downloaded(seat, separator=","):
    data = seat.download("#download").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    return read_csv(data.decode("utf-8-sig"), separator)


def cents(figure):
    """Of a cell or of a sum on the page, where no amount reaches a thousand."""
    digits = re.sub(r"[^\d.-]", "", figure.replace("−", "-").replace(",", "."))
    return int(Decimal(digits or 0) * 100)


@pytest.mark.parametrize(("seed", "locale", "separator"), [(1, "en-GB", ","), (2, "fr-FR", ";")])
def test_the_page_and_the_csv_add_up_to_the_balance(live, sit, seed, locale, separator):
    chance = random.Random(seed)
    ada = sit(live, DESKTOP, cents=500_00, locale=locale)
    dealt = {}
    for cards in chance.sample(RESULTS * 2, k=10):
        chips = {chance.choice(["red", "black"]): 10} if chance.random() < 0.8 else {}
        dealt[play(live, ada, cards, chance.choice(["prison", "insured", None]), **chips)] = cards
        for amount in chance.sample([-3_45, 7_01, 12], k=2):
            live.fund(ada.name, amount)
        if chance.random() < 0.6:
            coup = chance.choice(list(dealt))
            other = chance.choice([each for each in RESULTS if each != dealt[coup]])
            live.do("correct", coup=coup, cards=other.split(), reason="Misread")
            dealt[coup] = other
    live.do("void", coup=chance.choice(list(dealt)), reason="Misdealt")
    live.open()
    ada.bet("insured", red=10)
    balance = live.balance(ada.name)

    ada.go("bets")
    expect(ada("#page .entry").first).to_have_attribute("data-entry", "in_play")
    shown = ada("#page .signed").all_inner_texts()
    ada(".pager button").click()
    expect(ada(".pager p")).to_be_visible()
    shown += ada("#page .signed").all_inner_texts()
    assert sum(map(cents, shown)) == balance

    rows = downloaded(ada, separator)
    assert {"bet", "correction", "transfer", "in_play"} <= {row["entry"] for row in rows}
    assert sum(cents(row["net"]) + cents(row["amount"]) for row in rows) == balance
    running = 0
    for row in (row for row in rows if row["change"]):
        assert cents(row["balance_before"]) == running
        running += cents(row["change"])
        assert cents(row["balance_after"]) == running
    assert running == balance


def test_the_slip_in_play_comes_first_until_it_is_settled(live, sit):
    ada = sit(live)
    coup = live.open().coup
    ada.bet(red=10)
    live.fund(ada.name, 5_00)
    ada.go("bets")
    expect(ada("#page .entry").first).to_contain_text("In play€10 on Rouge")
    live.deal(RED_COULEUR)
    ada.shows(entry(coup), containing="Balance: €1,005 before, €1,015 after+€10")
    expect(ada("[data-entry=in_play]")).to_have_count(0)


def test_a_stake_in_prison_links_its_two_coups(live, sit):
    ada = sit(live, SMALLEST)
    first = play(live, ada, REFAIT, "prison", red=10)
    second = play(live, ada, RED_COULEUR)
    ada.go("bets")
    ada.shows(entry(second), containing=f"In prison since coup {first}: freed")
    ada.shows(f"{entry(second)} .signed", "+€10")
    ada.shows(f"{entry(first)} .signed", "−€10")
    for here, there in ((second, first), (first, second)):
        ada(entry(here)).get_by_text(f"See coup {there}").click()
        ada.shows("#page .entry h3", [f"Coup {there}"])
        expect(ada("#bets-all")).to_be_in_viewport()
    assert (ada.barriers(), ada.clipped()) == ([], [])
    links = [(row["entry"], row["coup"], row["prison_coup"]) for row in downloaded(ada)[1:]]
    assert links == [("bet", f"{first}", f"{second}"), ("prison", f"{second}", f"{first}")]


# At any hour, one of these is on another date than UTC.
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_search_finds_a_coup_or_the_players_own_day(live, sit, zone):
    ada = sit(live, timezone_id=zone)
    coup = play(live, ada, RED_COULEUR, red=10)
    ada.go("bets")
    at = datetime.fromisoformat(ada(f"{entry(coup)} time").get_attribute("datetime"))
    day = at.astimezone(ZoneInfo(zone)).date()

    def search(field, value):
        ada(field).fill(str(value))
        ada(field).press("Enter")

    for other in (day - timedelta(days=2), day + timedelta(days=1)):
        search("#bets-day", other)
        ada.shows("#page", containing="Nothing of yours matches this search.")
        search("#bets-day", day)
        expect(ada(entry(coup))).to_be_visible()
    search("#bets-coup", coup)
    ada.shows("#page .entry h3", [f"Coup {coup}"])
    expect(ada("#bets-coup")).to_be_focused()
    ada("#bets-all").click()
    ada.shows("#page .entry h3", [f"Coup {coup}", "Money in"])


def test_a_query_needs_words_and_shows_its_answer(live, sit):
    ada = sit(live, SMALLEST)
    coup = play(live, ada, RED_COULEUR, black=10)
    ada.go("bets")
    ada(entry(coup)).get_by_text("Query this coup").click()
    ada("#dispute-text").fill(" \n\u200b")
    ada("dialog .primary").click()
    ada.shows("#dispute-fault", containing="Say what seems wrong")
    ada("#dispute-text").fill(HOSTILE + "a" * 200)
    ada("dialog .primary").click()
    ada.shows("[data-query=open]", containing=HOSTILE)
    expect(ada(f"#query-{coup}")).to_be_focused()
    expect(ada(entry(coup)).get_by_text("Query this coup")).to_have_count(0)

    live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="Internal matter")
    live.do("answer", coup=coup, player=ada.name, verdict="upheld", text=f"Sorry {HOSTILE}")
    ada.shows("[data-query=upheld]", containing=f"Sorry {HOSTILE}")
    ada.shows(entry(coup), containing="First given as: Rouge wins")
    ada.shows(f"{entry(coup)} .sum", containing="The +€20 since then is listed separately.−€10")
    expect(ada("[data-query], main img")).to_have_count(1)
    assert "Internal" not in ada.page.content()
    assert (ada.barriers(), ada.clipped()) == ([], [])


def test_the_focus_stays_on_its_coup_when_the_list_grows(live, sit):
    ada = sit(live, DESKTOP)
    coup = play(live, ada, RED_COULEUR, red=10)
    ada.go("bets")
    button = ada(f"#query-{coup} button")
    button.press("Enter")
    live.fund(ada.name, 1_00)
    expect(ada("#page .entry")).to_have_count(3)
    ada.page.keyboard.press("Escape")
    expect(button).to_be_focused()
    live.fund(ada.name, 1_00)
    expect(ada("#page .entry")).to_have_count(4)
    expect(button).to_be_focused()


@pytest.mark.parametrize(
    ("locale", "separator", "time", "amount", "guards"),
    [
        ("en-GB", ",", "2026-07-14T22:30:00Z", "-1.50", {}),
        ("fr-FR", ";", "2026-07-15 00:30:00", "-1,50", {"ada,=A1": "ada,'=A1"}),
    ],
    ids=["en", "fr"],
)
def test_the_csv_suits_the_language_and_has_no_formula(
    live, tab, locale, separator, time, amount, guards
):
    cells = dict(FORMULAS) | guards
    moved = {"entry": "money", "at": "2026-07-14T22:30:00Z", "cents": -150}
    page = tab(locale=locale, timezone_id="Europe/Paris").join(live.url).page
    written = page.evaluate(
        """async (all) => (await import("./static/pages/csv.js")).bettingListCsv(all, {})""",
        [moved | {"id": text} for text in reversed(cells)],
    )
    rows = read_csv(written.removeprefix("\ufeff"), separator)
    assert [row["id"] for row in rows] == list(cells.values())
    assert {(row["time"], row["amount"]) for row in rows} == {(time, amount)}
