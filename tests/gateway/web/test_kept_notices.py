"""News of a player's money stays on the page, on any device, until they dismiss it."""

from playwright.sync_api import expect

from tests.harness import BLACK_COULEUR, RED_COULEUR

KEPT = "#notices [data-tone=kept]"


def won_on_red(live, seat):
    coup = live.open().coup
    seat.bet(red=10)
    live.deal(RED_COULEUR, fresh=True)
    return coup


def test_each_is_kept_until_it_is_dismissed_on_some_device(live, sit, network):
    ada = sit(live, via=network)
    first, second = won_on_red(live, ada), won_on_red(live, ada)
    ada.page.goto("about:blank")
    live.do("correct", coup=first, cards=BLACK_COULEUR.split(), reason="misread")
    live.do("void", coup=second, reason="a card fell")
    corrected = (
        f"Coup {first} was corrected. −€20 to your balance. "
        "Before: Rouge wins 33 to 36, with Couleur. Now: Noir wins 31 to 34, with Couleur."
    )
    voided = (
        f"Coup {second} is void. Every stake on it is returned. −€10 to your balance. "
        "Before: Rouge wins 33 to 36, with Couleur. Now: Void."
    )
    ada.join(network.url, live.token(ada.name))
    laptop = sit(live, name=ada.name, cents=0)
    live.deal(RED_COULEUR, fresh=True)
    for device in (ada, laptop):
        device.cards_are(RED_COULEUR)
        device.shows(f"{KEPT} p", [voided, corrected])
    assert (ada.barriers(), ada.clipped()) == ([], [])

    ada.page.set_viewport_size({"width": 320, "height": 568})
    last = ada(KEPT).last
    expect(last).not_to_be_in_viewport(ratio=0.95)
    ada("#more-notices").click()
    expect(last).to_be_in_viewport(ratio=0.95)

    laptop(f"{KEPT} button").first.click()
    ada.shows(f"{KEPT} p", [corrected])
    network.drop()
    ada.is_told("Connection lost")
    ada(f"{KEPT} button").click()
    expect(ada(KEPT)).to_have_count(0)
    network.restore()
    expect(laptop(KEPT)).to_have_count(0)
    ada.page.reload()
    ada.shows("#balance", "€990.00")
    expect(ada(KEPT)).to_have_count(0)


def test_the_answer_to_a_query_is_shown_as_text(live, sit):
    ada = sit(live)
    coup = won_on_red(live, ada)
    alarms = live.status().health.alarms
    ada.go("bets")
    ada("#page").get_by_text("Query this coup").click()
    ada("#dispute-text").fill("Was the last card a five?")
    ada("dialog .primary").click()
    live.until(lambda view: view.health.alarms > alarms)
    live.do("answer", coup=coup, player=ada.name, verdict="rejected", text="It <b>was</b>.")
    ada.shows(f"{KEPT} p", f"Your query about coup {coup} was rejected. “It <b>was</b>.”")
    expect(ada(KEPT)).to_be_in_viewport()
