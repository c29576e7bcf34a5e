"""A player whose game is in a frame of a casino's page, which is on another site."""

from playwright.sync_api import expect

from tests.gateway.web.browsing import Seat
from tests.harness import LiveTable
from tests.harness.launch import SECRET

_FRAME_THE_GAME = """url => {
  window.heard = [];
  addEventListener("message", ({ data }) => heard.push(data));
  document.head.innerHTML = '<meta name="viewport" content="width=device-width">';
  const frame = Object.assign(document.createElement("iframe"), { name: "game", src: url });
  frame.style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
  document.body.replaceChildren(frame);
}"""


def on_host(site, host):
    """The browser takes any name under .test to be this machine."""
    return site.url.replace("127.0.0.1", host)


def casino_table(parent, site, wallet, publish=(), *, table):
    """Acme's page is at casino.test. The table's own operator has another, at operator.test."""
    return LiveTable(
        parent,
        publish=publish,
        casino=[{"id": "acme", "wallet": "softswiss", "url": wallet.url, "secret": SECRET}],
        currencies={"JPY": 100},
        table=table,
        gateway={
            "frame_origins": ["https://other.test", on_host(site, "casino.test")],
            "login_url": on_host(site, "operator.test"),
            "cashier_url": on_host(site, "operator.test"),
        },
    )


class FramedSeat(Seat):
    @property
    def game(self):
        return self.page.frame("game")

    def __call__(self, selector):
        return self.page.frame_locator("[name=game]").locator(selector)

    def enter(self, casino, url):
        self.page.goto(casino)
        self.page.evaluate(_FRAME_THE_GAME, url)
        expect(self("html.has-words")).to_be_attached()
        return self

    def reload(self):
        with self.game.expect_navigation():
            self.game.evaluate("location.reload()")

    def order(self, name, sender=None):
        """From the casino's page, unless from `sender`. Returns once the game has been given it."""
        self.game.evaluate("() => { given = new Promise(r => addEventListener('message', r)) }")
        post = "type => top.frames[0].postMessage({ type }, '*')"
        (sender or self.page).evaluate(post, f"croupier:{name}")
        self.game.evaluate("given.then(() => null)")

    def heard(self):
        return self.page.evaluate("heard")

    def casino_hears(self, name, **fields):
        self.page.wait_for_function(
            """wanted => heard.some(
                 each => Object.keys(wanted).every(field => each[field] === wanted[field]))""",
            arg={"type": f"croupier:{name}", **fields},
        )
