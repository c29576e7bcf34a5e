"""A timed table's shoe, checked on the page and by `croupier check-shoe`."""

import json

import pytest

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


def test_the_shoe_in_use_stays_sealed(timed):
    done = croupier("check-shoe", timed.url, "--shoe", timed.status().shoe)
    assert done.returncode == 1
    assert done.stderr.startswith("The table gave no shoe")
