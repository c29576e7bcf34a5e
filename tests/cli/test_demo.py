import contextlib
import json
import os
import pty
import re
import signal

import psutil
import pytest

from croupier.game.coup import lay_out
from tests.gateway.support import Client
from tests.harness import croupier, until
from tests.harness.video import needs_video, stamps
from tests.simulators.running import run, running

NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}


def demo(*arguments, **environment):
    status, output, errors = run("croupier", "demo", "--json", *arguments, **environment)
    assert status == 0, errors
    return [json.loads(line) for line in output.splitlines()], errors


def cards(results):
    return [each["black"] + each["red"] for each in results]


@contextlib.contextmanager
def follow_link(output):
    """Signs in by the link that a demo prints."""
    link = next(filter(None, (re.search(r"http://(.*)/#token=(\S+)", x) for x in output)))
    with Client(f"ws://{link[1]}/feed") as guest:
        guest.hello(link[2])
        yield guest


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_deals_several_shoes_and_the_same_cards_for_a_seed(tmp_path):
    results, _ = demo("--headless", "--coups", 60, "--seed", 1, "--dir", tmp_path)
    assert [each["coup"] for each in results] == list(range(1, 61))
    assert results[-1]["shoe"] == 3
    assert all(lay_out(e["black"] + e["red"]).outcome.winner == e["winner"] for e in results)
    assert croupier("verify", tmp_path).returncode == 0

    again, said = demo("--coups", 30, "--seed", 1, "--dir", tmp_path, **NO_DISPLAY)
    assert "no display" in said
    assert again[0]["coup"] == 61
    assert cards(again) == cards(results)[:30]


def test_the_timed_version_deals_by_itself():
    results, _ = demo("--headless", "--timed", "--coups", 3)
    assert [each["type"] for each in results] == ["result"] * 3


def test_a_real_table_is_left_alone(tmp_path):
    croupier("init", tmp_path)
    before = (tmp_path / "table.toml").read_text()
    status, _, errors = run("croupier", "demo", "--headless", "--dir", tmp_path)
    assert (status, errors.count("\n")) == (1, 1)
    assert (tmp_path / "table.toml").read_text() == before


def test_with_no_display_its_link_leads_to_a_coup_that_can_be_bet_on():
    screen, terminal = pty.openpty()
    with (
        os.fdopen(screen) as shown,
        os.fdopen(terminal, "w") as output,
        running("croupier", "demo", stdout=output, **NO_DISPLAY) as process,
        follow_link(shown) as guest,
    ):
        assert "until it is stopped" in process.stderr.readline()
        coup = guest.heard[-1]["coup"]
        while guest.bet(coup)["type"] != "accepted":
            coup = guest.next("betting_opened")["coup"]


def test_with_no_display_and_no_terminal_it_ends_and_gives_no_link():
    results, said = demo(**NO_DISPLAY)
    assert len(results) == 20
    assert "http" not in said
    assert "--headless" in said


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [(["--headless"], signal.SIGINT), (["--headless"], signal.SIGKILL), ([], signal.SIGTERM)],
)
def test_its_link_signs_in_a_player_and_no_child_outlives_it(tmp_path, arguments, ending):
    with running("croupier", "demo", "--dir", tmp_path, *arguments) as process:
        with follow_link(process.stdout) as guest:
            assert guest.heard[-1]["player"]["balance"] == 1000_00
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(ending)
        errors = process.communicate()[1]
    assert len(children) >= 4
    if ending == signal.SIGKILL:
        until(lambda: all(map(is_gone, children)))
    else:
        assert (process.returncode, errors) == (0, "")
        assert all(map(is_gone, children))


def test_a_studio_shares_its_staff_and_its_dealer_goes_on_as_the_relief(tmp_path):
    with running("croupier", "demo", "--studio", "--headless", "--dir", tmp_path) as process:
        pin = next(filter(None, (re.search(r"PIN .* is (\d+)", x) for x in process.stdout)))[1]

        def ctl(number, *command):
            arguments = ("ctl", tmp_path / f"table-{number}", "--as", "supervisor", *command)
            return json.loads(run("croupier", *arguments, CROUPIER_PIN=pin)[1])

        until(lambda: ctl(1, "status")["state"]["phase"] == "betting")
        assert ctl(1, "hand-over", "relief")["ok"]
        assert ctl(2, "add-staff", "noor", "croupier", "--pin", "246813")["ok"]
        until(lambda: ctl(3, "hand-over", "noor")["ok"])
        until(lambda: ctl(1, "status")["state"]["phase"] != "betting")
        assert ctl(1, "status")["state"]["croupier"] == "relief"


@needs_video
def test_with_video_players_are_given_a_picture_and_it_all_stays_on_loopback(tmp_path):
    with running("croupier", "demo", "--headless", "--video", "--dir", tmp_path) as process:
        with follow_link(process.stdout) as guest:
            info = guest.heard[-1]["info"]
        assert info["whep_url"].endswith("/demo/whep")
        assert stamps(info["hls_url"], frames=1)[0]
        children = psutil.Process(process.pid).children(recursive=True)
        assert {"mediamtx", "ffmpeg"} <= {each.name() for each in children}
        hosts = {each.laddr.ip for child in children for each in child.net_connections()}
        assert hosts == {"127.0.0.1"}
        process.kill()
    until(lambda: all(map(is_gone, children)))


def test_with_video_it_names_the_programs_that_are_missing():
    status, _, errors = run("croupier", "demo", "--headless", "--video", PATH="")
    assert (status, errors.count("\n")) == (1, 1)
    assert "needs mediamtx and ffmpeg" in errors
