"""A chip lands where the finger was: where things lie on the page, measured at each size."""

import pytest
from playwright.sync_api import expect

from tests.gateway.web.network import Network
from tests.gateway.web.places import ready
from tests.harness import BLACK_COULEUR, RED_COULEUR, LiveTable

NAME = "Le Grand Salon Privé des Ambassadeurs"
SIZES = [(320, 568), (360, 640), (568, 320), (844, 390), (768, 1024), (1280, 800)]

SPOTS = """[...document.querySelectorAll('[data-spot], #video')]
  .map(each => each.getBoundingClientRect())
  .map(({x, y, width, height}) => [x, y, width, height])"""

FAULTS = """() => {
  const all = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter(each => each.checkVisibility({opacityProperty: true}));
  const box = (each) => each.getBoundingClientRect();
  const name = (each) => each.id || each.dataset.spot || each.className || each.textContent;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const parts = all(`#table-name, #tabs a, #language, .wallet dl > *, #call, #detail, #countdown,
    #outcome > *, #rows .row, #notice-list, #hint, #more-notices, [data-spot], #rack,
    .actions > *`);
  const boxes = all('html, .wallet dl, .status, .button, .notice, .spot, #table-name, .row-head');
  return [
    ...parts.flatMap((a, index) => parts.slice(index + 1)
      .filter(b => meet(box(a), box(b))).map(b => `${name(a)} overlaps ${name(b)}`)),
    ...parts.filter(each => !(box(each).left >= 0 && box(each).top >= 0
      && box(each).right <= innerWidth + 1 && box(each).bottom <= innerHeight + 1))
      .map(each => `${name(each)} is off the screen`),
    ...boxes.filter(each => each.scrollWidth > each.clientWidth + 1
      || (each.tagName !== 'HTML' && each.scrollHeight > each.clientHeight + 2))
      .map(each => `${name(each)} is too small for what it holds`),
    ...all('.face .spot-name').filter(each => box(each).width > box(each.parentNode).width - 6)
      .map(each => `${each.textContent} is wider than its emblem`),
    ...all('.totals .chip').filter(chip => meet(box(chip),
      box(chip.closest('.spot').querySelector('.spot-name')))).map(() => 'a chip hides its total'),
  ];
}"""

IS_ON_TOP = """(element) => {
  const {left, right, top, bottom} = element.getBoundingClientRect();
  const isSeenAt = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
  return isSeenAt(top + 3) && isSeenAt(bottom - 3);
}"""


@pytest.fixture
def table(tmp_path, site, has_video):
    gateway = {"video_url": f"{site.url}/stream"} if has_video else {}
    settings = {"name": NAME, "countdown_s": 600}
    with LiveTable(tmp_path, table=settings, gateway=gateway) as live:
        yield ready(live)


def at_each_size(seat):
    for width, height in SIZES:
        seat.page.set_viewport_size({"width": width, "height": height})
        seat.page.evaluate("scrollTo(0, 0)")
        yield width, height


def places(seat):
    found = {}
    for size in at_each_size(seat):
        assert seat.page.evaluate(FAULTS) == [], size
        found[size] = seat.page.evaluate(SPOTS)
    return found


@pytest.mark.parametrize(("has_video", "locale"), [(False, "en-GB"), (True, "fr-FR")])
def test_no_notice_moves_a_spot_or_covers_anything(table, sit, locale):
    with Network(table.url) as network:
        ada = sit(table, via=network, locale=locale)
        ada.shows("#table-name", NAME)
        coup = table.open().coup
        ada.bet(red=10)
        table.deal(RED_COULEUR, fresh=True)
        table.open()
        ada.place(apres=5)
        at_first = places(ada)

        def moves_nothing(topic):
            expect(ada(f"#notices [data-topic={topic}]")).to_be_attached()
            assert places(ada) == at_first, topic

        ada("#confirm").click()
        moves_nothing("slip")
        for size in at_each_size(ada):
            expect(ada("#hint")).not_to_be_empty()
            for share in (0, 0.1, 0.3, 0.6, 1):
                ada.page.evaluate(f"scrollTo(0, {share} * document.body.scrollHeight)")
                for part in ("[data-topic=slip]", "#hint"):
                    assert ada(part).evaluate(IS_ON_TOP), (size, share, part)

        table.fund(ada.name, 9_000_000_00)
        ada.place("insured", red=20, couleur=20, inverse=20)
        ada.bet(exact_31=2)
        table.do("manual", on=True)
        moves_nothing("manual")
        table.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="misread")
        moves_nothing("corrected")
        table.do("pause")
        moves_nothing("paused")
        network.drop()
        moves_nothing("lost")
        ada.page.goto("about:blank")
