"""What the page says of a slip, of prison and of the cap is true for as long as it is said."""

from playwright.sync_api import expect

from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, TIE_35

NEEDS_EVEN = "Slip refused: it needs a bet on Rouge"
STANDS = "Your earlier slip of €5 stands"


def reload(seat):
    seat.page.reload()
    seat.shows("#balance", containing="€")


def refuse(seat):
    """Her slip, if any, gives way on the layout to Après alone."""
    seat("#clear").click(force=True)
    seat.place(apres=2)
    seat("#confirm").click()
    seat.is_told(NEEDS_EVEN)


def test_an_earlier_slip_stands_only_until_its_coup_ends(live, sit):
    ada = sit(live)
    for ending, fields in (("confirm", {}), ("void", {"reason": "a card fell"})):
        coup = live.open().coup
        ada.bet(red=5)
        ada.place(black=20)
        live.do("close")
        live.scan(RED_COULEUR)
        ada.is_told(STANDS)
        reload(ada)
        ada.is_told(STANDS)
        live.do(ending, **fields)
        ada.is_not_told("earlier slip")
        ada.is_told(f"do not play in coup {coup}")


def test_a_refusal_outlasts_a_reload_the_close_and_a_drop(live, sit, network, away):
    ada = sit(live, via=network)
    coup = live.open().coup
    ada.bet(red=5)
    refuse(ada)
    with away(ada):
        pass
    ada.is_told(NEEDS_EVEN)
    ada.is_told(STANDS)
    with away(ada):
        live.deal(RED_COULEUR)
        live.deal(TIE_35)
    ada.shows("#call", "Cinq après")
    ada.is_told(NEEDS_EVEN)
    ada.is_told(f"It was for coup {coup}.")
    ada.is_not_told("earlier slip")
    live.deal(RED_COULEUR)
    ada.is_not_told("Slip refused")


def test_chips_left_before_a_long_absence_are_explained(live, sit, network, away):
    ada = sit(live, via=network)
    coup = live.open().coup
    ada.place(red=5)
    with away(ada):
        live.deal(RED_COULEUR)
        live.deal(TIE_35)
    ada.shows("#call", "Cinq après")
    ada.is_told(f"do not play in coup {coup}")


def test_a_dismissed_refusal_does_not_come_back(live, sit):
    ada = sit(live)
    live.open()
    refuse(ada)
    ada("#notices [data-topic=slip]").get_by_role("button").click()
    reload(ada)
    ada.chips_are(solid=[], dashed=[2])
    ada.is_not_told("Slip refused")


def test_advice_goes_when_it_can_no_longer_be_followed(live, sit, network):
    ada = sit(live, via=network, cents=10_00)
    live.open()
    ada.place(red=20)
    ada.is_told("Your balance does not cover that")
    live.fund(ada.name)
    ada.is_not_told("does not cover")

    ada.place(red=20)
    network.up.clear()
    ada("#confirm").click()
    live.do("pause")
    network.restore()
    ada.is_told("Confirm again when play resumes")
    live.do("resume")
    ada.is_told("the table was paused. Please confirm again.")
    live.do("close")
    ada.is_not_told("confirm again")
    ada.is_told("the table was paused")


def test_news_of_prison_goes_with_a_correction_or_an_absence(live, sit, network):
    ada = sit(live, via=network)

    def imprison():
        coup = live.open().coup
        ada.bet("prison", red=10)
        live.deal(REFAIT)
        ada.is_told("To prison: €10 on Rouge")
        return coup

    live.do("correct", coup=imprison(), cards=RED_COULEUR.split(), reason="misread")
    ada.shows("#in-prison", "€0")
    ada.is_not_told("To prison")

    coup = imprison()
    live.deal(RED_COULEUR)
    ada.is_told("Freed from prison")
    live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="misread")
    ada.is_not_told("Freed from prison")

    imprison()
    network.drop()
    live.do("cash-out", id=f"all-of-{ada.name}", player=ada.name)
    network.restore()
    ada.shows("#in-prison", "€0")
    ada.is_not_told("To prison")


def test_an_empty_balance_is_said_to_be_this_tables(live, sit):
    sit(live, cents=0).is_told("Your balance at this table is below its minimum.")


def test_repeat_keeps_the_chips_already_placed(live, sit):
    ada = sit(live)
    live.open()
    ada.bet(red=10, couleur=5, apres=2)
    live.deal(RED_COULEUR)
    live.open()
    ada.bet("insured", black=20)
    ada.place(red=2, couleur=20)
    ada("#repeat").click(click_count=2)
    ada.confirm()
    stakes = {on: cents for on, cents in live.status().stakes.items() if cents}
    assert stakes == {"red": 10_00, "black": 20_00, "couleur": 20_00, "apres": 2_00}
    expect(ada("[data-on=black] select")).to_have_value("insured")


def test_other_bets_can_be_raised_once_apres_is_off(live, sit):
    ada = sit(live)
    live.open()
    ada.bet(red=5, apres=5)
    ada.place(apres=2, exact_35=2)
    live.do("apres-off")
    expect(ada.spot("apres")).to_be_disabled()
    ada.place(red=10)
    ada.is_told("Your unconfirmed Après and exact chips were taken off")
    ada.confirm()
    ada.chips_are(solid=[15, 5])
    live.deal(TIE_35)
    ada.shows("#net", "+€40")


def test_the_cap_names_its_three_stakes_and_lifts_as_it_says(live, sit):
    ada = sit(live)
    for units in (5, 10, 20):
        live.open()
        ada.bet(black=units)
        live.deal(RED_COULEUR)
    live.open()
    ada.is_told("You lost €5, €10 and €20 in a row")
    ada.is_told("until you next win or lose on them")
    ada.bet(black=2)
    live.deal(TIE_35)
    live.open()
    reload(ada)
    ada.is_told("You lost €5, €10 and €20 in a row")
    ada.bet(black=20)
    ada.place(red=20)
    ada("#confirm").click()
    ada.is_told("capped at €30")
    live.deal(RED_COULEUR)
    live.open()
    ada.is_told("It was for coup")
    ada.is_not_told("No doubling up")
    ada.is_told("capped at €30")
