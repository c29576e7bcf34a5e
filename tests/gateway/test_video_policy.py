"""What a page may fetch for its picture, and the library that it is given to play it."""

import json
from pathlib import Path

import msgspec
import pytest

from croupier.gateway.pages import content_policy
from croupier.wire.views import TableInfo
from tests.gateway.support import Gateway, get
from tests.harness import LiveTable

ROOT = Path(__file__).parents[2]
OWN = "'self' blob:"
NONE = "'none'"


def allowed(policy):
    directives = dict(each.strip().split(" ", 1) for each in policy.split(";"))
    return tuple(directives[f"{name}-src"] for name in ("connect", "media", "frame"))


@pytest.mark.parametrize(
    ("urls", "wanted"),
    [
        ({}, (OWN, NONE, NONE)),
        ({"video_url": "https://v.test/player"}, (OWN, NONE, "https://v.test")),
        ({"video_url": "https://v.test/a.MP4?b"}, (OWN, "https://v.test", NONE)),
        (
            {"video_url": "https://v.test/a.m3u8"},
            (f"{OWN} https://v.test", "blob: https://v.test", NONE),
        ),
        (
            {"whep_url": "https://w.test:8889/t/whep", "video_url": "https://v.test/player"},
            (f"{OWN} https://w.test:8889", NONE, NONE),
        ),
    ],
)
def test_each_kind_of_stream_is_allowed_only_what_it_needs(live, dial, urls, wanted):
    info = msgspec.convert(dial(live.feed).hello()["info"] | urls, TableInfo)
    assert allowed(content_policy(info, watching=info)) == wanted


def test_a_remote_gateway_lets_a_page_reach_only_its_own_tables_video(tmp_path, nats, live, stack):
    video = {"whep_url": "https://w.test/high/whep", "hls_url": "https://h.test/high/index.m3u8"}
    stack.enter_context(
        LiveTable(tmp_path, publish=nats.publish, table={"id": "filmed"}, video=video)
    )
    tables = ("table-1", "filmed")
    gateway = stack.enter_context(Gateway(tmp_path, nats.url, tables=tables)).until_ready()

    def on(path):
        return allowed(get(gateway.url + path)[1]["Content-Security-Policy"])

    both = f"{OWN} https://h.test https://w.test"
    assert on("/?table=filmed") == (both, "blob: https://h.test", NONE)
    for path in ("/?table=table-1", "/lobby", "/overlay?table=filmed"):
        assert on(path) == (OWN, NONE, NONE)


def test_the_gateway_serves_the_pinned_hls_js_unchanged(live):
    package = ROOT / "node_modules/hls.js"
    pinned = json.loads((ROOT / "package.json").read_text())["devDependencies"]["hls.js"]
    assert json.loads((package / "package.json").read_text())["version"] == pinned
    served = get(f"{live.url}/static/vendor/hls.js/hls.min.mjs")[2]
    is_same = served == (package / "dist/hls.min.mjs").read_bytes()
    assert is_same, "run `npm run vendor`"
    licence = ROOT / "croupier/gateway/web/vendor/hls.js/LICENSE"
    assert licence.read_bytes() == (package / "LICENSE").read_bytes()
