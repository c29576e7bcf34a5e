import json
import urllib.error
import urllib.request

import pytest

from tests.simulators.running import run, running


def post(url, fields, media_type="application/json"):
    request = urllib.request.Request(url, json.dumps(fields).encode(), {"Content-Type": media_type})
    try:
        with urllib.request.urlopen(request) as answer:
            return json.load(answer)
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_it_has_a_cashier_and_switches_and_ends_by_naming_a_breach():
    arguments = ("--listen", "127.0.0.1:0", "--player", "zoe:EUR:7")
    with running("simulators", "casino", *arguments) as casino:
        addresses = json.loads(casino.stdout.readline())
        page, zoe = addresses["page"], {"player": "zoe", "currency": "EUR"}
        assert post(f"{page}deposit", zoe | {"cents": -2_00})["accounts"] == [zoe | {"cents": 5_00}]
        assert len(post(f"{page}faults", {"fault": "105", "on": "bet"})["switches"]) == 1
        assert post(f"{page}faults", {"fault": "fire"}) == 400
        assert post(f"{page}faults", {"fault": "gone"}, "text/plain") == 415
        assert post(f"{page}launch", zoe | {"game": "none"}) == 400
        assert post(f"{addresses['wallet']}/balance", {}) == 400
        casino.terminate()
        output, errors = casino.communicate()
    assert json.loads(output)["breaches"] == ["A call to /balance had a bad signature"]
    assert (casino.returncode, errors.count("\n")) == (1, 1)


@pytest.mark.parametrize("option", ["--table", "--player", "--listen"])
def test_a_bad_option_is_named(option):
    status, _, errors = run("simulators", "casino", option, "nonsense")
    assert status == 2
    assert option in errors
