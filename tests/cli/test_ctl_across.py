"""`ctl` over two real tables in different currencies, and the files that it saves."""

import csv
import json

import pytest

from tests.documents.test_pdfs import text_of
from tests.harness import RED_COULEUR, LiveTable, croupier, until
from tests.screens.support import playing

BLACK_WINS = "KD QS TH AC KH QC JS 3D"
REASON = "Claire was careless again"


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    with (
        LiveTable(tmp_path_factory.mktemp("one"), table={"id": "one"}) as one,
        LiveTable(tmp_path_factory.mktemp("two"), table={"id": "two", "currency": "USD"}) as two,
    ):
        for table, name in ((one, "ada"), (two, "bob")):
            table.until(lambda view: view.shoe_online and view.archive_online)
            table.do("new-shoe")
            with playing(table, name) as player:
                player.bet(table.open().coup, red=10_00)
                table.deal(RED_COULEUR)
        for table in (one, one, two):
            table.open()
            table.deal(RED_COULEUR)
        yield one, two


def ctl(tables, *lines, also=()):
    first, *others = [*(table.dir for table in tables), *also]
    options = [word for where in others for word in ("--also", where)]
    done = croupier("ctl", first, *options, "--as", "simon", input="\n".join(lines))
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_search_is_paged_across_tables_with_nothing_lost_or_repeated(tables):
    until(lambda: len(ctl(tables, "search")[0]["data"]["coups"]) == 5)
    found, cursor = [], ""
    while cursor is not None:
        (page,) = ctl(tables, f"search --limit 2 {cursor}")
        found += [(each["table"], each["coup"]) for each in page["data"]["coups"]]
        cursor = page["data"]["next"] and f"--cursor {page['data']['next']}"
    assert found == [("two", 2), ("one", 3), ("one", 2), ("two", 1), ("one", 1)]


def test_a_name_is_unknown_only_if_no_table_knows_it(tables):
    bob, typo = (
        each["data"] for each in ctl(tables, "search --player bob", "search --player bobb")
    )
    assert ([each["table"] for each in bob["coups"]], bob["unknown"]) == (["two"], [])
    assert typo["unknown"] == [{"role": "player", "name": "bobb", "near": ["bob"]}]


def test_one_report_never_adds_currencies(tables, tmp_path):
    listed, saved, printed = ctl(
        tables,
        "reports",
        f"save-report {tmp_path}/day.csv --all-books",
        f"save-report {tmp_path}/day.pdf --by turn",
    )
    assert {row["table"]: row["currency"] for row in listed["data"]["rows"]} == {
        "one": "EUR",
        "two": "USD",
    }
    assert [(each["currency"], each["staked"]) for each in saved["data"]["totals"]] == [
        ("EUR", 10_00),
        ("USD", 10_00),
    ]
    rows = csv.DictReader((tmp_path / "day.csv").read_text().splitlines())
    assert {(row["table"], row["staked_cents"]) for row in rows} == {
        ("one", "1000"),
        ("two", "1000"),
    }
    for expected in ("€10.00", "$10.00", "claire"):
        assert expected in text_of(printed["data"]["file"])


def test_what_cannot_be_done_across_tables_is_refused(tables, tmp_path):
    answers = ctl(tables, "pause", "alarms --cursor 12", f"save-report {tmp_path}/day.xls")
    assert [each["code"] for each in answers] == ["bad_command", "bad_command", "failed"]
    assert "named twice" in ctl(tables, "alarms", also=[tables[0].dir])[0]["message"]


def test_a_table_that_does_not_answer_is_named(tables, tmp_path):
    (answer,) = ctl(tables, "search", also=[tmp_path])
    assert answer["code"] == "incomplete"
    assert str(tmp_path) in answer["message"]
    assert {each["table"] for each in answer["data"]["coups"]} == {"one", "two"}


def test_a_player_s_copy_has_all_three_amounts_and_none_of_the_staff_s_words(tables, tmp_path):
    one = tables[:1]
    changes = f"correct {BLACK_WINS} --coup 1 --reason {REASON}", "note 1 Watch this player"
    assert all(each["ok"] for each in ctl(one, *changes))
    until(lambda: "Watch this player" in str(ctl(one, "timeline 1")))
    hers, french, whole = (
        text_of(each["data"]["file"])
        for each in ctl(
            one,
            f"pdf 1 {tmp_path}/hers.pdf --player ada",
            f"pdf 1 {tmp_path}/fr.pdf --player ada --language fr",
            f"pdf 1 {tmp_path}/all.pdf",
        )
    )
    assert "First paid Due as the coup now stands Difference €20.00 €0.00 −€20.00" in " ".join(
        hers.split()
    )
    assert "Le coup 1 a été corrigé" in french
    for private in (REASON, "Watch this player", "simon"):
        assert private in whole
        assert private not in hers + french


def test_a_mistyped_name_is_unknown_in_every_answer_and_on_paper(tables, tmp_path):
    asked = ["balance", "statement", "betting-list", "bets 1 --player", "timeline 1 --player"]
    asked.append(f"pdf 1 {tmp_path}/coup.pdf --player")
    for answer in ctl(tables[:1], *(f"{each} ada" for each in asked)):
        assert not answer["data"].get("unknown")
    unknown = [each["data"]["unknown"] for each in ctl(tables[:1], *(f"{a} adda" for a in asked))]
    assert unknown == [[{"role": "player", "name": "adda", "near": ["ada"]}]] * len(asked)
    text = text_of(tmp_path / "coup.pdf")
    assert "No player is called “adda”." in text
    assert "ada" not in text


def test_a_french_record_names_the_reader_in_french(tables, tmp_path):
    ctl(tables[:1], f"pdf 2 {tmp_path}/fr.pdf --language fr")
    text = text_of(tmp_path / "fr.pdf")
    assert "(lecteur)" in text
    assert "read" not in text


def test_a_new_pin_is_never_the_supervisor_s_own_by_default(tables, monkeypatch):
    (refused,) = ctl(tables[:1], "add-staff nadia croupier")
    assert "CROUPIER_NEW_PIN" in refused["message"]
    monkeypatch.setenv("CROUPIER_NEW_PIN", "730518")
    assert ctl(tables[:1], "add-staff nadia croupier")[0]["ok"]
    assert croupier("ctl", tables[0].dir, "--as", "nadia", "status", pin="730518").returncode == 0
