"""The picture on the players' page, in Chromium, from a real MediaMTX and the simulated camera.

The camera sends 640×360 at 30 frames a second. Each frame bears, as bars, when it was made and how
many cards it shows. The bars of every frame that the browser displays are read from a canvas.

Our page, with a player who is signed in, takes turns with a bare page that does nothing but WHEP.
Each turn has a new connection, since each settles on a buffer of its own, and coups are dealt
throughout. On our page, a card's first frame is also compared with the first paint that draws it.
"""

import contextlib
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.stage import COUP, report, verdict
from tests.gateway.web.browsing import DESKTOP, launch
from tests.gateway.web.places import operators_site, ready
from tests.harness import LiveTable
from tests.harness.video import READ_STAMP_JS, Camera, MediaServer

RATIO: Final = 1.2
APART_S: Final = 0.150
SETTLING_S: Final = 3

BARE_PAGE: Final = """async (url) => {
  const video = Object.assign(document.createElement("video"), { muted: true, autoplay: true });
  document.body.replaceChildren(video);
  const peer = (window.peer = new RTCPeerConnection());
  peer.addTransceiver("video", { direction: "recvonly" });
  peer.ontrack = ({ streams }) => (video.srcObject = streams[0]);
  await peer.setLocalDescription();
  const headers = { "Content-Type": "application/sdp" };
  const answer = await fetch(url, { method: "POST", headers, body: peer.localDescription.sdp });
  await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
  await video.play();
}"""

WATCH: Final = f"""(video) => {{
  const seen = (window.seen = {{ ages: [], filmed: {{}}, drawn: {{}} }});
  function note(times, coup, cards, at) {{
    for (let card = 1; card <= cards; card++) times[`${{coup}} ${{card}}`] ??= at;
  }}
  video.requestVideoFrameCallback(function onFrame(_, {{ expectedDisplayTime }}) {{
    const stamp = ({READ_STAMP_JS})(video);
    if (stamp) {{
      seen.ages.push(Date.now() + expectedDisplayTime - performance.now() - stamp.at_ms);
      note(seen.filmed, stamp.coup, stamp.cards, expectedDisplayTime);
    }}
    video.requestVideoFrameCallback(onFrame);
  }});
  const rows = document.querySelector("#rows");
  if (!rows) return;
  new MutationObserver(() => {{
    const coup = document.querySelector("#detail").textContent.match(/\\d+/) % 256;
    const cards = rows.querySelectorAll("#rows:not(.is-past) [data-card]").length;
    // A task that is queued from an animation frame runs once that frame is painted.
    requestAnimationFrame(() => setTimeout(() => note(seen.drawn, coup, cards, performance.now())));
  }}).observe(rows, {{ childList: true, subtree: true }});
}}"""


@contextlib.contextmanager
def _page(browser: Browser, url: str) -> Iterator[Page]:
    with browser.new_context(viewport=DESKTOP) as context:
        page = context.new_page()
        page.goto(url)
        yield page


def _watch(page: Page, video: str, table: LiveTable, coups: int) -> Any:
    page.wait_for_selector(video)
    time.sleep(SETTLING_S)
    page.locator(video).evaluate(WATCH)
    for _ in range(coups):
        table.open()
        time.sleep(0.5)
        table.do("close")
        for card in COUP.split():
            table.scan(card)
            time.sleep(random.uniform(0.3, 0.4))
        table.do("confirm")
        table.do("new-shoe")
        time.sleep(0.5)
    return page.evaluate("seen")


def main(quick: bool = False) -> None:
    turns, coups = (2, 1) if quick else (8, 3)
    bare: list[float] = []
    ours: list[float] = []
    after: list[float] = []
    with (
        tempfile.TemporaryDirectory() as parent,
        MediaServer(Path(parent)) as server,
        LiveTable(parent, video=server.settings) as table,
        Camera(server, ready(table), width=640, fps=30),
        operators_site() as site,
        sync_playwright() as playwright,
        contextlib.closing(launch(playwright)) as browser,
    ):
        table.fund("ada")
        for _ in range(turns):
            with _page(browser, site.url) as page:
                page.evaluate(BARE_PAGE, server.settings["whep_url"])
                bare += [ms / 1000 for ms in _watch(page, "video", table, coups)["ages"]]
            with _page(browser, f"{table.url}#token={table.token('ada')}") as page:
                seen = _watch(page, "[data-state=whep] .is-on-show", table, coups)
            ours += [ms / 1000 for ms in seen["ages"]]
            both = seen["filmed"].keys() & seen["drawn"].keys()
            after += [(seen["drawn"][card] - seen["filmed"][card]) / 1000 for card in both]

    print("From a frame's making to its display")
    report("a bare WHEP page", bare)
    report("our page", ours)
    ratio = np.median(ours) / np.median(bare)
    print(f"  {ratio:.2f}× at the median, against {RATIO}×: {verdict(bool(ratio <= RATIO))}")

    dealt = turns * coups * len(COUP.split())
    print(f"Between a card in the picture and the same card drawn ({len(after)} of {dealt} seen)")
    apart = report("either way", [abs(each) for each in after])
    early = [-1000 * each for each in after if each < 0]
    print(f"  {len(early)} were drawn first, by at most {max(early, default=0):.0f} ms")
    is_met = apart <= APART_S and len(after) == dealt
    print(f"  p99 against {APART_S * 1000:.0f} ms: {verdict(is_met)}")
