"""The system's Chromium, and a player who sits at a table in it."""

import functools
import shutil
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 15_000

# This list replaces Playwright's own, so all but the first repeat what we rely on there.
FEATURES_OFF = [
    "WebRtcHideLocalIpsWithMdns",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "ThirdPartyStoragePartitioning",
]

# Nothing that the browser does by itself may leave this machine.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
    "--allow-loopback-in-peer-connection",
    f"--disable-features={','.join(FEATURES_OFF)}",
]

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright):
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    assert found, "these tests need chromium on the PATH"
    return playwright.chromium.launch(executable_path=found, args=FLAGS)


@functools.cache
def axe_source():
    return (Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js").read_text()


class Seat:
    """One tab in a browser profile of its own. `errors` collects its console's complaints."""

    def __init__(self, browser, size=PHONE, **options):
        touch = size["width"] < 640
        options = {"locale": "en-GB", "reduced_motion": "reduce"} | options
        self.context = browser.new_context(viewport=size, has_touch=touch, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._hear)

    def _hear(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    @property
    def game(self):
        return self.page

    def __call__(self, selector):
        return self.page.locator(selector)

    def join(self, url, token=None):
        self.page.goto(f"{url}#token={token}" if token else url)
        self.shows("#limits", containing="–")
        expect(self("#table-name")).not_to_be_empty()
        return self

    def shows(self, selector, text=None, *, containing=None):
        if containing is None:
            expect(self(selector)).to_have_text(text)
        else:
            expect(self(selector)).to_contain_text(containing)

    def is_told(self, words):
        expect(self("#notices").get_by_text(words)).to_be_visible()

    def is_not_told(self, words):
        expect(self("#notices")).not_to_contain_text(words)

    def spot(self, name):
        return self(f"[data-spot={name}]")

    def place(self, cover=None, **units):
        """`place(red=10, exact_31=2)` puts one chip on each, once betting is open."""
        for name, chip in units.items():
            self(f"#rack [value='{chip * 100}']").check()
            self.spot(name.replace("_", "-")).click()
            if cover:
                self(f"[data-on={name}] select").select_option(cover)

    def confirm(self):
        self("#confirm").click()
        self.confirm_is("confirmed")

    def bet(self, cover=None, **units):
        self.place(cover, **units)
        self.confirm()

    def confirm_is(self, state):
        expect(self("#confirm")).to_have_attribute("data-state", state)

    def chips_are(self, *, solid, dashed=()):
        self.shows("#layout .chip.solid", [str(units) for units in solid])
        self.shows("#layout .chip.hollow", [str(units) for units in dashed])

    def cards(self, within="#rows"):
        return self(f"{within} [data-card]").evaluate_all("all => all.map(c => c.dataset.card)")

    def cards_are(self, cards, within="#rows"):
        wanted = self(f"{within} [data-card]")
        expect(wanted).to_have_count(len(cards.split()))
        for index, card in enumerate(cards.split()):
            expect(wanted.nth(index)).to_have_attribute("data-card", card)

    def go(self, page):
        self(f"a[href='#{page}']").click()
        expect(self("body")).to_have_attribute("data-page", page)

    def download(self, selector):
        with self.page.expect_download() as started:
            self(selector).click()
        return Path(started.value.path())

    def barriers(self):
        """What axe-core finds, of any gravity."""
        if not self.game.evaluate("'axe' in window"):
            self.game.evaluate(axe_source())
        found = self.game.evaluate(
            "axe.run({resultTypes: ['violations'], iframes: false}).then(r => r.violations)"
        )
        return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]

    def clipped(self):
        """Whatever makes the page scroll sideways, and any control too small for its words."""
        return self.game.evaluate(
            """[document.documentElement, ...document.querySelectorAll(
                 '.button, .notice, .wallet dl, .masthead, .dock, .status, .entry, .chart')]
               .filter(each => each.scrollWidth > each.clientWidth + 1)
               .map(each => each.outerHTML.slice(0, 80))"""
        )
