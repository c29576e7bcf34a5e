"""What the player is told when something is out of the ordinary."""

from playwright.sync_api import expect

from tests.harness import BLACK_COULEUR, RED_COULEUR, LiveTable, free_port


def test_a_wait_for_the_picture_is_explained(tmp_path, sit):
    video = {"api_url": f"http://127.0.0.1:{free_port()}", "required": True}
    with LiveTable(tmp_path, video=video) as table:
        ada = sit(table)
        ada.is_told("The table’s camera is down")
        table.do("pause")
        table.do("picture", on=False)
        ada.is_told("The table is paused for a check")
        table.do("picture", on=True)
        ada.is_told("The table’s camera is down")


def test_a_pause_manual_mode_and_a_closed_table(live, sit):
    ada = sit(live)
    live.open()
    ada.place(red=5)
    live.do("pause")
    ada.is_told("The table is paused")
    expect(ada("#confirm")).to_be_disabled()
    expect(ada("#countdown")).to_be_hidden()
    live.do("resume")
    expect(ada("#countdown")).to_be_visible()
    ada.confirm()
    live.do("manual", on=True)
    ada.is_told("Manual mode")
    live.do("manual", on=False)
    ada.is_not_told("Manual mode")
    live.do("close-table")
    live.deal(RED_COULEUR)
    ada.shows("#call", "Table closed")
    ada.shows("#net", "+€5")


def test_a_correction_and_a_void(live, sit):
    ada = sit(live)
    coup = live.open().coup
    ada.bet(red=10)
    live.deal(RED_COULEUR)
    live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="misread")
    ada.is_told(f"Coup {coup} was corrected.")
    ada.is_told("−€20 to your balance")
    ada.cards_are(BLACK_COULEUR)
    ada.shows("#net", "−€10")
    ada.shows("#balance", "€990.00")

    live.open()
    ada.bet(black=20)
    live.do("close")
    live.scan("KS QH")
    live.do("void", reason="a card fell")
    ada.is_told(f"Coup {coup + 1} is void: a supervisor so decided")
    ada.shows("#balance", "€990.00")
    ada.chips_are(solid=[])
    ada.cards_are("")


def test_a_refused_slip_stays_on_the_layout(live, sit, network):
    ada = sit(live, via=network)
    live.open()
    ada.place(apres=5)
    ada("#confirm").click()
    ada.is_told("Slip refused: it needs a bet on Rouge, Noir, Couleur or Inverse.")
    ada.place(red=5)

    def refused_meanwhile(order, words, **fields):
        network.up.clear()
        ada("#confirm").click()
        live.do(order, **fields)
        network.restore()
        ada.is_told(f"Slip refused: {words}")
        ada.chips_are(solid=[], dashed=[5, 5])

    refused_meanwhile("pause", "the table is paused")
    live.do("resume")
    refused_meanwhile("transfer", "your balance", id="out", player=ada.name, cents=-995_00)
    live.fund(ada.name)
    refused_meanwhile("apres-off", "one of its bets is not on offer")
    expect(ada.spot("apres")).to_be_disabled()
    ada.page.get_by_role("button", name="Remove Après").click()
    live.do("block", player=ada.name, reason="asked for it")
    ada.is_told("Your account may not bet")
    assert live.status().players == 0


def test_the_cap_on_doubling_up_is_shown_and_explained(live, sit):
    ada = sit(live)
    for units in (5, 10, 20):
        live.open()
        ada.bet(black=units)
        live.deal(RED_COULEUR)
    live.open()
    ada.is_told("you may stake at most €30")
    ada.place(black=20, red=20)
    ada("#confirm").click()
    ada.is_told("Slip refused: after doubling up, even chances are capped at €30")


def test_an_expired_token_leads_to_the_sign_in(live, tab, site):
    ada = tab().join(live.url, live.token("ada", lifetime_s=-3600))
    ada.is_told("Your sign-in has expired")
    ada.page.get_by_role("link", name="Sign in").click()
    expect(ada.page).to_have_url(f"{site.url}/login")
    assert "Referer" not in site.visits["/login"]


def test_an_empty_balance_leads_to_the_cashier(live, sit, site):
    ada = sit(live, cents=0)
    ada.shows("#balance", "€0.00")
    ada.page.get_by_role("link", name="Add money").click()
    expect(ada.page).to_have_url(f"{site.url}/cashier")
    assert "Referer" not in site.visits["/cashier"]


def test_a_watcher_sees_the_cards_and_signs_in_without_leaving(live, tab):
    ada = tab().join(live.url)
    ada.is_told("You are watching")
    live.deal(RED_COULEUR)
    ada.cards_are(RED_COULEUR)
    live.open()
    ada.shows("#call", "Faites vos jeux")
    expect(ada.spot("red")).to_be_disabled()
    ada.page.goto(f"{live.url}/#token=half-a-token")
    ada.is_told("Your sign-in is not valid")
    live.fund("newcomer", 12_34)
    ada.page.goto(f"{live.url}/#token={live.token('newcomer')}")
    ada.shows("#balance", "€12.34")
