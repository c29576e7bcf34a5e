"""A timed table's shoe, checked on the page and by `croupier check-shoe`."""

import json

import pytest
from playwright.sync_api import expect

from tests.gateway.web.framing import on_host
from tests.gateway.web.places import fast_timed_table, run_out_the_shoe
from tests.harness import croupier


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    with fast_timed_table(tmp_path_factory.mktemp("timed")) as table:
        yield table


def test_a_player_checks_a_finished_shoe_on_the_page_and_by_command(timed, tab, tmp_path):
    ada = tab().join(timed.url)
    commitment = ada("#sealed .digest").inner_text()
    shoe = run_out_the_shoe(timed)
    ada("a[href='#shoe']").click()
    ada("#shoe-number").fill(str(shoe))
    ada("#shoe-number").press("Enter")
    ada.shows("#page .verdict", f"Shoe {shoe} passes every check")
    assert (ada.barriers(), ada.clipped()) == ([], [])
    saved = ada.download("#save-shoe")
    for source in (saved, timed.url):
        done = croupier("check-shoe", source, "--shoe", shoe, "--commitment", commitment)
        assert (done.returncode, done.stderr) == (0, "")

    opened = json.loads(saved.read_text())
    coup = opened["coups"][0]
    for change, complaint in (
        ({"cards": opened["cards"][::-1]}, "not its commitment"),
        ({"coups": [coup | {"black": coup["red"], "red": coup["black"]}]}, "not what the next"),
    ):
        (forged := tmp_path / "forged.json").write_text(json.dumps(opened | change))
        done = croupier("check-shoe", forged)
        assert done.returncode == 1
        assert complaint in done.stderr


def test_no_verdict_stands_for_a_shoe_other_than_the_one_asked_for(timed, tab):
    ada = tab().join(timed.url)
    first = run_out_the_shoe(timed)
    ada.go("shoe")
    ada.shows("#page .verdict", containing=f"Shoe {timed.status().shoe - 1} passes")
    run_out_the_shoe(timed)
    ada.shows("#page .verdict", containing=f"Shoe {timed.status().shoe - 1} passes")
    ada("#shoe-number").fill(str(first))
    expect(ada("#page .verdict")).to_have_count(0)
    ada("#shoe-number").press("Enter")
    ada.shows("#page .verdict", f"Shoe {first} passes every check")


IGNORES_INTEGRITY = "{ const real = fetch; window.fetch = url => real(url) }"
FORGES = """{
  const parse = JSON.parse;
  JSON.parse = text => parse(text, (_, each) => each?.salt ? { ...each, %s } : each);
}"""


@pytest.mark.parametrize(
    ("host", "script", "verdict"),
    [
        ("plain.test", "", "pass"),
        ("plain.test", FORGES % "salt: 'other'", "fail"),
        ("plain.test", FORGES % "commitment: 'no digest'", "fail"),
        ("plain.test", IGNORES_INTEGRITY, "open"),
        ("127.0.0.1", FORGES % "salt: 'other'", "fail"),
    ],
    ids=["true", "forged", "malformed", "unable", "forged-with-subtle"],
)
def test_the_commitment_is_checked_with_or_without_https(timed, tab, host, script, verdict):
    run_out_the_shoe(timed)
    ada = tab()
    ada.page.add_init_script(script)
    ada.join(on_host(timed, host)).go("shoe")
    assert ada.page.evaluate("'subtle' in crypto") == (host == "127.0.0.1")
    expect(ada("#page .findings li").first).to_have_attribute("data-verdict", verdict)
    # The browser reports each digest that does not match.
    ada.errors[:] = [error for error in ada.errors if "integrity" not in error]


def test_the_shoe_in_use_stays_sealed(timed):
    done = croupier("check-shoe", timed.url, "--shoe", timed.status().shoe)
    assert done.returncode == 1
    assert done.stderr.startswith("The table gave no shoe")
