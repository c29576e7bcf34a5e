"""The program as a user has it, run from outside the checkout.

scripts/check-wheel runs these against an installed wheel, which it names in CROUPIER_PROGRAM.
"""

import json
import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.deploy import support
from tests.deploy.support import ROOT, Service, run, succeed
from tests.gateway.support import Client, Nats, get
from tests.gateway.web.browsing import Seat, launch
from tests.harness import RED_COULEUR, LiveTable, free_port, until

PROGRAM = Path(os.environ.get("CROUPIER_PROGRAM", support.PROGRAM))
OFF_SCREEN = {"QT_QPA_PLATFORM": "offscreen"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """With its console, which says that it is ready once its window is up."""
    place = tmp_path_factory.mktemp("outside")
    with Service(place, PROGRAM, "demo", "--dir", "demo", env=OFF_SCREEN) as demo:
        yield demo.until_ready()
        assert demo.stop() == 0
        assert "Traceback" not in demo.log.read_text()


def test_the_demos_link_opens_the_page_with_play_money(demo):
    url, token = re.search(r"(http://\S+)#token=(\S+)", demo.log.read_text()).groups()
    with sync_playwright() as playwright, launch(playwright) as browser:
        seat = Seat(browser).join(url, token)
        seat.shows("#balance", containing=re.compile("[1-9]"))
        assert seat.errors == []


@pytest.mark.parametrize("screen", ["console", "supervisor"])
def test_a_screen_opens(demo, screen):
    with Service(demo.log.parent, PROGRAM, screen, "demo", env=OFF_SCREEN) as window:
        window.until_ready().until_fed()
        assert window.stop() == 0
        assert "Traceback" not in window.log.read_text()


def test_every_file_of_the_packages_is_installed(tmp_path):
    where = "import croupier; print(croupier.__path__[0])"
    installed = Path(succeed(PROGRAM.with_name("python"), "-c", where, cwd=tmp_path).strip()).parent
    assert (installed == ROOT) == (PROGRAM == support.PROGRAM)
    names = succeed("git", "ls-files", "croupier", "drivers", "simulators", cwd=ROOT).splitlines()
    assert [name for name in names if (ROOT / name).exists() > (installed / name).exists()] == []


class TestWithNoQtLibraries:
    @pytest.fixture
    def server(self, tmp_path):
        """An environment in which importing PySide6 fails, and leaves a mark."""
        (stand_in := tmp_path / "libraries").mkdir()
        (stand_in / "PySide6.py").write_text(
            f"open({str(tmp_path / 'qt-was-wanted')!r}, 'w').close()\n"
            "raise ImportError('libEGL.so.1: cannot open shared object file')\n"
        )
        return {"PYTHONPATH": str(stand_in)} | OFF_SCREEN

    def test_the_headless_demo_deals(self, tmp_path, server):
        demo = (PROGRAM, "demo", "--headless", "--coups", 3, "--seed", 1, "--json")
        results = succeed(*demo, env=server, cwd=tmp_path).splitlines()
        assert [json.loads(line)["coup"] for line in results] == [1, 2, 3]
        assert not (tmp_path / "qt-was-wanted").exists()

    def test_a_table_a_gateway_and_their_upkeep_never_want_qt(self, tmp_path, server):
        address = f"127.0.0.1:{free_port()}"
        with Nats(tmp_path) as nats:
            table = LiveTable(tmp_path, publish=nats.publish)
            further = ("gateway", "--nats", nats.url, "--table", "table-1", "--listen", address)
            with (
                Service(tmp_path, PROGRAM, "serve", table.dir, env=server) as serving,
                Service(tmp_path, PROGRAM, *further, env=server) as gateway,
            ):
                try:
                    serving.until_ready(), gateway.until_ready()
                    until(lambda: get(f"http://{address}/readyz")[0] == 200)
                    with Client(f"ws://{address}/feed") as watcher:
                        watcher.hello()
                        table.deal(RED_COULEUR)
                        assert watcher.next("result")["winner"] == "red"
                finally:
                    table.__exit__()
        for upkeep in (["verify"], ["export"], ["backup", tmp_path / "copy.db"]):
            succeed(PROGRAM, upkeep[0], table.dir, *upkeep[1:], env=server, cwd=tmp_path)
        assert "publishers" in run(PROGRAM, "doctor", table.dir, env=server, cwd=tmp_path).stdout
        assert "doctor" in succeed(PROGRAM, "--help", env=server, cwd=tmp_path)
        assert not (tmp_path / "qt-was-wanted").exists()

    def test_a_screen_says_what_to_install(self, tmp_path, server):
        done = run(PROGRAM, "console", f"127.0.0.1:{free_port()}", env=server, cwd=tmp_path)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert "libegl1" in done.stderr
        assert (tmp_path / "qt-was-wanted").exists()
