"""`croupier ctl` as a script drives it: real processes, against a real table."""

import codecs
import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from croupier.archive.queries import HANDLERS
from croupier.cli.control.catalogue import (
    ENTRIES,
    SECTIONS,
    SaveClip,
    SavePdf,
    SaveReport,
    refreshed,
)
from croupier.cli.control.lines import read_lines
from croupier.cli.control.parsing import UsageError, parse, split_line
from croupier.table import commands as cmd
from croupier.wire import queries as q
from tests.harness import PIN, RED_COULEUR, LiveTable, croupier, free_port, until

SUPERVISORS_ONLY = [
    "resume-publisher results",
    "staff",
    "add-staff eve croupier --pin 739154",
    "enable claire",
    "disable claire",
    "unlock claire",
    "reset-pin claire --pin 739154",
    "set-role claire supervisor",
    "hand-over claire",
    "answer-signal",
    "message Hello",
    "seated",
    "correct KS --reason why",
    "correct KS --reason why --coup 1 --preview",
    "void --reason why",
    "void --reason why --coup 1",
    "manual on",
    "pause",
    "resume",
    "close-table",
    "open-table",
    "apres-off",
    "picture off",
    "forgotten-transfer t ada 100",
    "clear-prison ada 100 --reason why",
    "note 1 text",
    "answer 1 ada upheld --text why",
    "acknowledge dispute:1",
    "transfer t ada 100",
    "cash-out c ada",
    "adjust a ada 100 --reason why",
    "balance ada",
    "block ada",
    "unblock ada",
    "mute ada",
    "unmute ada",
    "erase-chat ada",
    "renumber 9",
    "reconciled --reason why",
    "refill-replica",
    "retry p1",
    "approve",
    "witness off",
    "write-off p1 --reason why",
    "mark-round r1 settled",
    "forgotten-round ada r1 b1 b2 --casino acme --currency EUR",
]
SUPERVISORS_RECORDS = [
    "search",
    "timeline 1",
    "bets 1",
    "pdf 1 never.pdf",
    "clip 1 clip.mp4",
    "save-report never.csv",
    "alarms",
    "reports",
    "events",
    "chat",
    "betting-list ada",
    "statement ada",
    "books",
    "payments",
    "past-payments",
    "totals",
    "open-rounds",
    "round --round r1",
    "holdings",
    "reconciliation",
]


class Ctl:
    """One `ctl` that is fed a line at a time, so each answer must be flushed."""

    def __init__(self, table, name):
        environment = {**os.environ, "CROUPIER_PIN": PIN}
        environment.pop("PYTHONUNBUFFERED", None)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "croupier", "ctl", table.dir, "--as", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=environment,
        )

    def answer(self, line):
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def done(self, line):
        answer = self.answer(line)
        assert answer["ok"] is True, answer
        return answer

    def __call__(self, line):
        return self.done(line)["state"]

    def data(self, line):
        return self.done(line)["data"]

    def refusal(self, line):
        answer = self.answer(line)
        assert answer.keys() == {"ok", "code", "message"}
        assert answer["ok"] is False
        return answer["code"]


@contextlib.contextmanager
def staffed(path, **sections):
    with LiveTable(path, **sections) as table:
        table.claire, table.simon = Ctl(table, "claire"), Ctl(table, "simon")
        with table.claire.process, table.simon.process:
            table.until(lambda view: view.shoe_online and view.archive_online)
            yield table


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with staffed(tmp_path_factory.mktemp("ctl")) as table:
        yield table


@pytest.fixture
def live(shared):
    """The shared table, between coups, with a fresh shoe."""
    shared.attempt("void", reason="left by a test")
    shared.attempt("resume")
    shared.do("new-shoe")
    return shared


def once(table, name, *words, **options):
    done = croupier("ctl", table.dir, "--as", name, *words, **options)
    assert "Traceback" not in done.stderr
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def start_dealing(table):
    table.claire("open")
    return table.claire("close")["coup"]


def test_a_new_table_is_idle_and_needs_a_shoe_and_ctl_outlives_a_restart(tmp_path):
    with staffed(tmp_path, shoe={"repeat_ms": 10_000}) as table:
        claire = table.claire
        state = claire("status")
        assert (state["phase"], state["black"], state["red"], state["holds"]) == (
            "idle",
            [],
            [],
            [],
        )
        assert (state["coup"], state["shoe_online"]) == (0, True)
        assert claire.refusal("open") == "no_shoe"
        assert claire("new-shoe")["cards_left"] == 312
        assert start_dealing(table) == 1

        table.scan("KS KS")
        assert claire("status")["holds"] == ["suspected_repeat"]
        assert claire("count-repeat")["black"] == ["KS", "KS"]

        table.kill()
        assert claire.refusal("status") == "cut_off"
        table.start()
        assert claire("status")["holds"] == ["check_cards"]
        table.until(lambda view: view.shoe_online)
        state = claire("checked")
        assert (state["holds"], state["black"]) == ([], ["KS", "KS"])


def test_a_coup_from_open_to_confirm(live):
    claire = live.claire
    assert claire("take-over")["croupier"] == "claire"
    assert claire("open")["phase"] == "betting"
    assert claire("last-bets")["countdown_ms"] > 0
    claire.answer("close")  # The countdown may have been quicker.
    live.scan(RED_COULEUR)
    state = claire("status")
    assert (state["phase"], state["cards_left"]) == ("dealt", 304)
    assert state["black"] + state["red"] == RED_COULEUR.split()
    assert claire("confirm")["phase"] == "idle"
    assert claire.refusal("confirm") == "out_of_turn"
    assert claire.data("coups --limit 1")["coups"][0]["call"] == "Rouge gagne et la couleur"


def test_keying_cards_in_and_clearing_doubts(live):
    claire = live.claire
    start_dealing(live)
    live.scan("KS ??")
    assert claire("status")["holds"] == ["unread_card"]
    assert claire("card 2h")["black"] == ["KS", "2H"]
    assert claire("card 3♦")["black"] == ["KS", "2H", "3D"]
    assert claire("card AC --at 1")["black"] == ["AC", "KS", "2H", "3D"]
    assert claire("undo")["black"] == ["KS", "2H", "3D"]
    live.scan("?? 4S")
    assert claire("rescanned")["black"] == ["KS", "2H", "3D", "4S"]
    live.scan("??")
    assert claire("dismiss")["holds"] == []
    assert live.simon("correct KS 2H 5C --reason It's a five on video")["black"][2] == "5C"
    assert live.simon("void --reason 'A card fell'")["phase"] == "idle"


def test_either_role_burns_and_changes_the_shoe(live):
    for ctl in (live.claire, live.simon):
        live.scan("9H")
        assert ctl("status")["holds"] == ["stray_card"]
        state = ctl("burn")
        assert (state["holds"], state["cards_left"]) == ([], 311)
        assert ctl("new-shoe")["cards_left"] == 312


def test_calling_pausing_closing_and_manual_mode(live):
    claire, simon = live.claire, live.simon
    for ctl, line in ((claire, "call"), (simon, "pause")):
        assert ctl(line)["holds"] == ["supervisor_called"]
        assert claire.refusal("open") == "table_held"
        assert simon("resume")["holds"] == []
    assert [simon(f"manual {how}")["manual"] for how in ("on", "off")] == [True, False]
    assert simon("apres-off")["apres_off"]
    claire("open")
    assert simon("close-table")["phase"] == "betting"
    assert claire("cancel")["phase"] == "closed"
    assert simon("open-table")["phase"] == "idle"


def test_money_moves_once_for_each_id(live):
    simon = live.simon
    for _ in range(2):
        assert simon.data("transfer in-1 'Ada L' 5000")["balance"] == 50_00
    assert simon.refusal("transfer in-1 'Ada L' 6000") == "id_reused"
    status, (answer,) = once(live, "simon", "transfer", "out-1", "Ada L", "-1500")
    assert (status, answer["data"]["balance"]) == (0, 35_00)
    assert simon.refusal("transfer out-2 'Ada L' -9000") == "insufficient_funds"
    assert simon.data("adjust a-1 'Ada L' -100 --reason -fee")["balance"] == 34_00
    for verb, blocked in (("block", True), ("unblock", False)):
        simon(f"{verb} 'Ada L'")
        assert simon.data("balance 'Ada L'")["blocked"] is blocked
    assert simon.data("cash-out c-1 'Ada L'")["cents"] == -34_00
    lines = simon.data("statement 'Ada L' --oldest-first")["lines"]
    assert [line["balance"] for line in lines] == [50_00, 35_00, 34_00, 0]
    assert simon.data("betting-list 'Ada L'")["entries"][1]["reason"] == "-fee"


def test_an_earlier_coup_is_previewed_corrected_found_and_saved(live, tmp_path):
    simon, coup = live.simon, live.deal(RED_COULEUR).coup
    live.deal(RED_COULEUR)
    correct = f"correct KD QS 9H 2C JH JC 8S 5D --coup {coup} --reason =video"
    preview = simon.data(f"{correct} --preview")
    assert (preview["before"]["winner"], preview["after"]["winner"]) == ("red", "black")
    assert simon.refusal(f"correct KD QS --coup {coup} --reason short") == "does_not_fit"
    simon(f"{correct} --revision 1")
    assert simon.refusal(f"void --coup {coup} --revision 1 --reason late") == "stale_revision"
    simon(f"note {coup} Told the player")
    (found,) = simon.data(f"search --incident corrected --coup {coup} --croupier claire")["coups"]
    assert (found["revision"], found["winner"]) == (2, "black")
    steps = simon.data(f"timeline {coup}")["steps"]
    assert [step["reason"] for step in steps if step["reason"]] == ["=video", "Told the player"]
    assert simon.data("events --topic correction")["events"][1]["actor"] == "simon"
    assert simon.data(f"bets {coup}")["players"] == []
    assert simon.data("reports --by shoe --limit 1")["rows"][0]["coups"] == 2
    saved = Path(simon.data(f"pdf {coup} {tmp_path}/coup.pdf")["file"])
    assert saved.read_bytes().startswith(b"%PDF")
    assert simon.refusal(f"pdf {coup} {tmp_path}/absent/coup.pdf") == "failed"
    assert simon.refusal(f"pdf 9999 {tmp_path}/coup.pdf") == "not_found"


def test_a_failed_proof_is_an_alarm_to_acknowledge(live):
    simon = live.simon
    assert simon("prove")["phase"] == "proving"
    live.send("AS")
    live.until(lambda view: view.proving.scanned)
    assert len(simon("end-proof")["proof"]["missing"]) == 311
    alarm = simon.data("alarms --open-only")["alarms"][0]
    simon(f"acknowledge {alarm['key']} --note Only a trial")
    alarm = until(lambda: (each := simon.data("alarms")["alarms"][0])["note"] and each)
    assert (alarm["acknowledged_by"], alarm["note"]) == ("simon", "Only a trial")


def test_the_table_itself_refuses_the_croupier_each_supervisors_command(live):
    named = {line.split()[0] for line in SUPERVISORS_ONLY + SUPERVISORS_RECORDS}
    sections = SECTIONS["For the supervisor"] + SECTIONS["Records, for the supervisor"]
    assert named == {entry.name for entry in sections}
    live.deal(RED_COULEUR)
    start_dealing(live)
    before = live.scan("QH")
    for line in SUPERVISORS_ONLY + SUPERVISORS_RECORDS:
        assert live.claire.refusal(line) == "wrong_role", line
    for line in SUPERVISORS_ONLY:  # With no ctl in between.
        assert live.line("claire").command(parse(line.split())).code == "wrong_role", line
    after = live.status()
    assert (after.step, after.manual, after.closing) == (before.step, False, False)
    logged = live.simon.data("events --topic staff --limit 1")["events"][0]
    assert (logged["actor"], logged["kind"]) == ("claire", "command_refused")


def test_the_supervisor_does_not_deal(live):
    lines = {"card": "card AS", "signal": "signal relief"}
    for entry in SECTIONS["For the croupier"]:
        assert live.simon.refusal(lines.get(entry.name, entry.name)) == "wrong_role"


def test_every_command_and_query_of_the_staff_is_in_ctl():
    wanted = {*cmd.AnyCommand.__args__, *q.AnyQuery.__args__, SaveClip, SavePdf, SaveReport}
    assert {entry.makes for entry in ENTRIES.values()} == wanted - {cmd.Dispute, cmd.Seen}


def test_the_manual_and_the_help_list_every_command():
    manual = (Path(__file__).parents[2] / "docs/ctl.md").read_text("utf-8")
    assert manual == refreshed(manual), "Run `python -m croupier.cli.control.catalogue docs/ctl.md`"
    shown = croupier("ctl", "--help")
    assert shown.returncode == 0
    for entry in ENTRIES.values():
        assert entry.does.endswith("."), f"{entry.makes.__name__} needs a docstring"
        assert f"| `{entry.usage}` | {entry.does} |" in manual.replace("\\|", "|")
        assert entry.usage in shown.stdout


@pytest.mark.parametrize("name", ENTRIES)
def test_a_usage_fits_the_fields_of_its_class(name):
    examples = {"CARD": "AS", "CARD…": "AS", "KIND": "void", "TOPIC": "staff"}
    words = re.sub(r"[][]|\|[^\s\]]+", "", ENTRIES[name].usage).split()
    typed = [examples.get(word, "7") if word.isupper() else word for word in words]
    assert type(parse(typed)) is ENTRIES[name].makes


def test_every_query_has_its_handler():
    assert {*HANDLERS, q.Help, q.Chat} == {*q.AnyQuery.__args__}


@pytest.mark.parametrize(
    ("name", "words", "status", "code"),
    [
        ("claire", "status", 0, None),
        ("claire", "confirm", 1, "out_of_turn"),
        ("claire", "pause", 1, "wrong_role"),
        ("nobody", "status", 1, "wrong_pin"),
        ("", "status", 1, "wrong_pin"),
        ("n" * 200, "status", 1, "wrong_pin"),
        ("claire", "dance", 2, "bad_command"),
        ("simon", "void", 2, "bad_command"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_one_command_has_one_answer_and_an_exit_status(live, name, words, status, code):
    exited, (answer,) = once(live, name, *words.split())
    assert (exited, answer["ok"], answer.get("code")) == (status, code is None, code)


def test_a_bad_line_stops_none_of_those_after_it(live):
    lines = ["status", "", "dance", 'note 1 "open', "x" * 100_000, "confirm", "status"]
    status, answers = once(live, "claire", input="\n".join(lines))
    codes = [None, "bad_command", "bad_command", "bad_command", "out_of_turn", None]
    assert (status, [answer.get("code") for answer in answers]) == (1, codes)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_script_as_windows_saves_it(live, tmp_path, encoding):
    script = tmp_path / "script.txt"
    text = f"STATUS\r\n\r\n transfer {encoding} Zoé 100 \r\n"
    script.write_bytes(text.encode(encoding))
    with script.open("rb") as file:
        status, answers = once(live, "simon", stdin=file)
    assert (status, len(answers), answers[1]["data"]["player"]) == (0, 2, "Zoé")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_line_is_read_before_the_next_is_written(encoding):
    encode = codecs.getincrementalencoder(encoding)().encode
    source, sink = os.pipe()
    with os.fdopen(source, "rb") as stream, os.fdopen(sink, "wb", buffering=0) as script:
        lines = read_lines(stream)
        for line in ("status", "block José", "block Zoë"):
            script.write(encode(line + "\r\n"))
            assert next(lines) == line
        script.write(encode("block \0\n"))
        assert "not text" in str(next(lines))


def test_a_wrong_pin_is_tried_once_however_many_lines_follow(live):
    status, answers = once(live, "claire", input="status\n" * 12, pin="000000")
    assert (status, [answer["code"] for answer in answers]) == (1, ["wrong_pin"] * 12)
    assert once(live, "claire", input="") == (0, [])


def test_a_table_that_is_not_there(tmp_path):
    for where, code in ((tmp_path, "failed"), (f"127.0.0.1:{free_port()}", "cut_off")):
        done = croupier("ctl", where, "--as", "simon", "status")
        assert (done.returncode, json.loads(done.stdout)["code"]) == (1, code)
    assert croupier("ctl", tmp_path, "status").returncode == 2


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("card 10h --at 3", {"card": "TH", "at": 3}),
        ("card --at=3 th", {"card": "TH", "at": 3}),
        ("correct KS,QH 2d --coup 4 --reason x", {"cards": ["KS", "QH", "2D"], "coup": 4}),
        ("correct --reason x KS QH", {"cards": ["KS", "QH"], "reason": "x"}),
        ("correct KS --reason missed 2H", {"cards": ["KS"], "reason": "missed 2H"}),
        ("correct none --reason x", {"cards": []}),
        ("correct KS --burned ?? 2H --reason x", {"burned": ["??", "2H"]}),
        ("void --reason the player's card fell --coup 2", {"reason": "the player's card fell"}),
        ("void --reason='' --preview --coup 2", {"reason": "", "coup": 2, "preview": True}),
        ('void --reason "=1+1 <b>\\"x\\""', {"reason": '=1+1 <b>"x"'}),
        ('void --reason "--see the video"', {"reason": "--see the video"}),
        ("void --reason see clip #4", {"reason": "see clip #4"}),
        ("transfer 7 O'Neil −250", {"id": "7", "player": "O'Neil", "cents": -250}),
        ("transfer -7a -Xq3 -250", {"id": "-7a", "player": "-Xq3", "cents": -250}),
        ("search --player -Xq3", {"player": "-Xq3"}),
    ],
)
def test_lines_as_people_type_them(line, fields):
    parsed = json.loads(msgspec.json.encode(parse(split_line(line))))
    assert {name: parsed[name] for name in fields} == fields


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("card 1X", "1X"),
        ("card AS --at 0", "at"),
        ("manual maybe", "neither on nor off"),
        ("transfer t ada 12.50", "not a whole number"),
        ("transfer t ada", "CENTS"),
        ("void --coup 2", "--reason"),
        ("void --reason x --cuop 2", "--cuop"),
        ("note 2 hello --coup 3", "--coup"),
        (f"void --reason {'x' * 501}", "reason"),
        ("search --incident nothing", "incident"),
        ("void --reason x --coup 2 --coup 3", "--coup is given twice"),
        ("void --reason x --coup", "needs --coup N"),
        ("void --reason x --preview=no", "--preview takes no value"),
        ("correct KS --coup 4 QH --reason x", "QH"),
        ("open now", "now"),
    ],
    ids=lambda value: value[:30],
)
def test_wrong_usage_names_its_cause(line, cause):
    with pytest.raises(UsageError) as refusal:
        parse(split_line(line))
    assert cause in str(refusal.value).partition("Usage:")[0]
