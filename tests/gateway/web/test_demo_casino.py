"""`croupier demo --casino`, as its first user sees it."""

import re

from playwright.sync_api import expect

from tests.gateway.web.browsing import DESKTOP
from tests.harness import croupier
from tests.simulators.running import running


def test_two_tables_share_a_balance_at_the_simulated_casino(tab, tmp_path):
    with running("croupier", "demo", "--casino", "--headless", "--dir", tmp_path) as demo:
        url = next(filter(None, (re.search(r"http://\S+", line) for line in demo.stdout)))[0]
        seat = tab(DESKTOP)
        seat.page.goto(url)
        game = seat.page.frame_locator("#game")

        def press(name):
            seat.page.get_by_role("button", name=name, exact=True).click()

        press("timed")
        seat.shows("#messages", containing="croupier:balance 100000 EUR")
        seat("[name=fault]").select_option("many-decimals")
        press("From now on")
        seat.shows("#switches", "Every call: gives balances in eight decimals.")
        game.get_by_role("button", name="Add money").click()
        assert seat.barriers() == []
        press("Deposit")
        seat.shows("#balance", "€1,100.00")
        seat.shows("#messages", containing="croupier:balance 110000 EUR")
        press("demo")
        expect(seat("#messages li").nth(1)).to_have_text("croupier:ready demo")
        expect(seat("#messages li").first).to_have_text("croupier:balance 110000 EUR")
        seat.shows("#breaches", "")
        seat.page.goto("about:blank")
        demo.terminate()
        assert (demo.communicate()[1], demo.returncode) == ("", 0)
    assert croupier("verify", tmp_path / "timed").returncode == 0
