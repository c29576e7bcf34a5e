"""The page by keyboard, and what it says to a screen reader."""

import pytest
from playwright.sync_api import expect

from tests.gateway.web.browsing import DESKTOP
from tests.harness import BLACK_COULEUR, RED_COULEUR

ARROWS = ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown")

# Keeps each text that enters a live region, as a screen reader would be given it.
LISTEN = """() => {
  window.heard = [];
  const live = "[aria-live]:not([aria-live=off]), [role=log], [role=status], [role=alert]";
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      for (const node of addedNodes) {
        if (target.closest(live) || node.matches?.("[role=alert]")) heard.push(node.textContent);
      }
    }
  }).observe(document.body, { childList: true, subtree: true });
}"""


def press(seat, keys):
    for key in keys.split():
        seat.page.keyboard.press(key)


def heard(seat, words):
    return [text for text in seat.page.evaluate("heard") if words in text]


@pytest.fixture
def ada(live, sit):
    """Has just loaded the page, with betting open."""
    live.open()
    seat = sit(live, DESKTOP)
    expect(seat.spot("red")).to_be_enabled()
    return seat


@pytest.mark.parametrize(
    ("keys", "spot", "chip"),
    [
        ("r Enter", "red", 2),
        ("4 n Enter", "black", 10),
        ("Tab Enter Space Control+Enter", "red", 2),
        ("Tab Enter ArrowLeft Enter Control+Enter", "couleur", 2),
    ],
)
def test_a_bet_takes_at_most_five_keys(ada, keys, spot, chip):
    press(ada, keys)
    ada.confirm_is("confirmed")
    ada.chips_are(solid=[chip])
    expect(ada.spot(spot).locator(".chip")).to_be_visible()


def test_each_letter_does_what_help_says(live, ada):
    ada.go("help")
    expect(ada(".keys").last).to_be_visible()
    rows = ada(".keys tbody tr").evaluate_all(
        "rows => rows.map(({cells}) => [cells[1].textContent, cells[0].textContent])"
    )
    key = dict(rows)
    press(ada, key["Puts the chip on Rouge"])
    ada.go("table")
    ada.chips_are(solid=[])

    bets = ["Rouge", "Noir", "Couleur", "Inverse", "Après"]
    names = "#slip li > :first-child b"
    press(ada, " ".join(key[f"Puts the chip on {bet}"] for bet in bets))
    ada.shows(names, bets)
    press(ada, key["Undoes the last change"])
    ada.shows(names, bets[:-1])
    ada.spot("inverse").focus()
    press(ada, "Delete Control+Enter")
    ada.chips_are(solid=[2, 2, 2])
    live.deal(RED_COULEUR)
    ada.shows("#net", "+€2")
    live.open()
    expect(ada("#repeat")).to_be_enabled()
    press(ada, key["Repeats your previous slip"])
    ada.shows(names, bets[:3])
    press(ada, key["Clears the layout"])
    ada.shows(names, [])


def test_no_chip_is_placed_by_accident(ada):
    for held in ("r", "Enter"):
        ada.spot("black").focus()
        for _ in range(4):
            ada.page.keyboard.down(held)
        ada.page.keyboard.up(held)
    press(ada, "Control+c Alt+a")
    ada("[data-on=red] select").focus()
    press(ada, "i")
    expect(ada("[data-on=red] select")).to_have_value("insured")
    ada.chips_are(solid=[], dashed=[2, 2])

    ada.go("help")
    ada("#shortcuts").uncheck()
    ada.go("table")
    ada.page.reload()
    expect(ada.spot("red")).to_be_enabled()
    press(ada, "r c")
    ada.chips_are(solid=[], dashed=[2, 2])


def test_the_arrows_reach_every_spot(ada, size):
    ada.page.set_viewport_size(size)
    reached = ["red"]
    for spot in reached:
        for arrow in ARROWS:
            ada.spot(spot).press(arrow)
            if (to := ada.page.evaluate("document.activeElement.dataset.spot")) not in reached:
                reached.append(to)
    assert len(reached) == ada(".spot").count()
    expect(ada(".totals .spot[tabindex='0']")).to_have_count(1)


def test_the_focus_stays_put_when_a_list_is_redrawn(live, ada):
    ada.place(red=5, black=5)
    remove = ada.page.get_by_role("button", name="Remove Noir")
    remove.focus()
    press(ada, "Control+Enter")
    ada.confirm_is("confirmed")
    expect(remove).to_be_focused()

    ada("[data-on=red] select").focus()
    live.deal(RED_COULEUR)
    expect(ada.spot("red")).to_be_focused()

    ada.go("bets")
    query = ada(f"#page [data-coup='{live.status().coup}']").get_by_text("Query this coup")
    query.focus()
    live.fund(ada.name, 7_00)
    ada.shows("#page", containing="+€7")
    expect(query).to_be_focused()


def test_enter_twice_on_a_button_that_goes_presses_no_other(ada):
    ada.place(red=5, black=10)
    ada.page.get_by_role("button", name="Remove Rouge").focus()
    press(ada, "Enter Enter")
    ada.chips_are(solid=[], dashed=[10])
    press(ada, "Tab")
    expect(ada.page.get_by_role("button", name="Remove Noir")).to_be_focused()


def test_a_refusal_a_result_and_a_correction_are_each_said_once(live, sit, network):
    ada = sit(live, DESKTOP, via=network)
    ada.page.evaluate(LISTEN)
    coup = live.open().coup
    ada.bet(red=10)
    ada.place(apres=5)
    ada.spot("red").press("Delete")
    press(ada, "Control+Enter")
    ada.is_told("Slip refused")
    live.do("manual", on=True)
    ada.shows("#speech", containing="Manual mode")
    live.do("manual", on=False)
    live.do("close-table")
    live.deal(RED_COULEUR)
    ada.shows("#net", "+€10")

    network.drop()
    ada.shows("#speech", containing="Connection lost")
    network.restore()
    live.do("open-table")
    ada.shows("#call", "Rouge gagne et la couleur")
    for words in ("Après €5", "Slip refused", "Rouge gagne et la couleur", "Your net +€10"):
        assert len(heard(ada, words)) == 1, words

    live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="misread")
    ada.shows("#balance", "€990.00")
    live.open()
    ada.shows("#call", "Faites vos jeux")
    for words in ("Rouge perd, la couleur gagne", "−€20"):
        assert len(heard(ada, words)) == 1, words


def test_two_corrections_that_cost_the_same_are_both_said_in_full(live, sit):
    ada = sit(live, DESKTOP)
    ada.page.evaluate(LISTEN)
    for _ in range(2):
        coup = live.open().coup
        ada.bet(red=10)
        live.deal(RED_COULEUR)
        live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="misread")
    expect(ada("[data-topic=corrected]")).to_have_count(2)
    assert len(heard(ada, "−€20")) == 2
