"""Real tables and a real NATS server. They are shared, so each test has names of its own."""

import asyncio
import contextlib
import json
import signal
import urllib.request
from types import SimpleNamespace

import nats
import pytest

from croupier.auth.roster import MAX_WRONG_PINS, Roster
from croupier.journal.reader import JournalReader
from croupier.studio.bucket import BUCKET
from croupier.studio.entries import Block, Member
from croupier.table import events as ev
from tests.gateway.support import Nats
from tests.harness import PIN, LiveTable, StaffLine, croupier, free_port, until


def table_of(server, parent, name, **sections):
    (parent / name).mkdir()
    return LiveTable(parent / name, table={"id": name}, studio={"url": server.url}, **sections)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    parent = tmp_path_factory.mktemp("studio")
    casino = {"id": "acme", "url": f"http://127.0.0.1:{free_port()}", "secret": "never called"}
    with (
        Nats(parent) as server,
        table_of(server, parent, "one", casino=[casino]) as one,
        table_of(server, parent, "two") as two,
    ):
        yield SimpleNamespace(server=server, one=one, two=two, tables=(one, two))


def roster(table):
    return Roster(table.folder.staff)


def status(table, name):
    return (person := roster(table).find(name)) and person.status


def sign_in(table, name, pin=PIN):
    with contextlib.closing(StaffLine(table.folder.address_of("staff"))) as line:
        return line.sign_in(name, pin).code or "ok"


def is_blocked(table, player):
    return json.loads(bytes(table.attempt("balance", player=player).data))["blocked"]


def recorded(table, kind):
    with JournalReader.open(table.folder.journal) as reader:
        return reader.entries(0, kind)


def open_alarms(table):
    return croupier("ctl", table.dir, "--as", "simon", "alarms", "--open-only").stdout


def health(table):
    return until(lambda: table.status().health.publishers)[0]


def everywhere(tables, condition):
    until(lambda: all(map(condition, tables)))


def add_everywhere(studio, *names):
    for name in names:
        roster(studio.one).add(name, "croupier", PIN)
    until(lambda: all(status(studio.two, name) for name in names))


def block_everywhere(studio, *players):
    for player in players:
        studio.one.do("block", player=player)
    until(lambda: all(is_blocked(studio.two, player) for player in players))


def settle(*tables):
    """A new name goes from each table to the others, behind all that it had to share before."""
    for table in tables:
        name = f"marker {len(roster(table).everyone())} {table.folder.path.parent.name}"
        roster(table).add(name, "croupier", PIN)
        everywhere(tables, lambda each, name=name: status(each, name))


@contextlib.contextmanager
def nats_down(studio):
    studio.server.kill()
    try:
        everywhere(studio.tables, lambda table: health(table).error)
        yield
    finally:
        studio.server.start()
    everywhere(studio.tables, lambda table: not health(table).error)


def with_bucket(studio, work):
    async def run():
        client = await nats.connect(studio.server.url)
        try:
            return await work(client.jetstream(), await client.jetstream().key_value(BUCKET))
        finally:
            await client.close()

    return asyncio.run(run())


def test_a_person_is_added_changed_and_disabled_from_either_table(studio):
    one, two = studio.tables
    one.do("add-staff", person="Léa", role="croupier", pin="111111")
    until(lambda: status(two, "léa"))
    with contextlib.closing(StaffLine(two.folder.address_of("staff"), "LÉA", "111111")) as lea:
        done = croupier("staff", "disable", one.dir, "léa")
        assert (done.returncode, done.stderr) == (0, "")
        until(lambda: status(two, "léa") == "disabled")
        with pytest.raises(ConnectionError):
            until(lambda: lea.read() and False)
    two.do("enable", person="Léa")
    two.do("reset-pin", person="Léa", pin="222222")
    until(lambda: roster(one).find("léa").pins == 2)
    assert [sign_in(one, "Léa", pin) for pin in ("222222", "111111")] == ["ok", "wrong_pin"]
    authors = [e.actor for e in recorded(two, ev.RosterChanged) if "Léa" in str(e.event.changes)]
    assert authors == ["(studio)", "(studio)", "simon", "simon"]


def test_a_block_by_the_api_holds_everywhere_and_is_lifted_from_another_table(studio):
    one, two = studio.tables
    request = urllib.request.Request(
        f"{one.api}/players/ada/block",
        json.dumps({"blocked": True, "reason": "asked to be"}).encode(),
        {"Authorization": f"Bearer {one.folder.operator_key.read_text().strip()}"},
        method="PUT",
    )
    request.add_header("Content-Type", "application/json")
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
    until(lambda: is_blocked(two, "ada"))
    two.do("block", player="ada", on=False)
    until(lambda: not is_blocked(one, "ada"))
    settle(one, two)
    taken = [(e.actor, e.event) for e in recorded(two, ev.Blocked) if e.event.player == "ada"]
    assert taken == [
        ("(studio)", ev.Blocked("ada", True, "asked to be")),
        ("simon", ev.Blocked("ada", False)),
    ]


def test_a_block_is_kept_for_a_casino_that_a_table_does_not_have(studio):
    studio.one.do("block", player="bea", casino="acme", currency="EUR")
    until(lambda: any("acme" in e.event.player for e in recorded(studio.two, ev.Blocked)))
    assert not is_blocked(studio.two, "bea")
    assert croupier("verify", studio.two.dir).returncode == 0


def test_a_lock_stays_at_its_table(studio):
    add_everywhere(studio, "luc")
    for _ in range(MAX_WRONG_PINS):
        sign_in(studio.one, "luc", "000000")
    studio.two.do("unlock", person="luc")
    settle(*studio.tables)
    assert [sign_in(table, "luc") for table in studio.tables] == ["locked", "ok"]
    until(lambda: "locked luc out" in open_alarms(studio.one))
    assert "locked luc out" not in open_alarms(studio.two)


def test_changes_at_once_at_two_tables_both_stand(studio):
    names = [f"twin {n}" for n in range(8)]
    add_everywhere(studio, *names)
    # Frozen, so that both tables write over the same revision.
    studio.server.process.send_signal(signal.SIGSTOP)
    try:
        for name in names:
            roster(studio.one).set_role(name, "supervisor")
            roster(studio.two).set_enabled(name, enabled=False)
    finally:
        studio.server.process.send_signal(signal.SIGCONT)

    def has_both(table):
        people = map(roster(table).find, names)
        return {(each.role, each.status) for each in people} == {("supervisor", "disabled")}

    everywhere(studio.tables, has_both)


def test_tables_work_alone_while_nats_is_down_and_agree_afterwards(studio):
    one, two = studio.tables
    add_everywhere(studio, "marc", "nina")
    block_everywhere(studio, "lifted", "contested")
    settle(one, two)
    with nats_down(studio):
        one.do("reset-pin", person="marc", pin="333333")
        two.do("set-role", person="marc", role="supervisor")
        two.do("enable", person="nina", on=False)
        one.do("block", player="lifted", on=False)
        one.do("block", player="contested", on=False)
        two.do("block", player="contested", reason="again")
        two.do("block", player="new")
        one.do("add-staff", person="olga", role="croupier", pin=PIN)
        two.do("add-staff", person="Olga", role="supervisor", pin=PIN)
        assert (is_blocked(two, "new"), is_blocked(one, "new")) == (True, False)
        assert sign_in(one, "marc", "333333") == "ok"
        until(lambda: health(two).lag == 5)
        assert "nothing listens" in croupier("doctor", one.dir).stdout
    settle(one, two)
    for table in studio.tables:
        assert sign_in(table, "marc", "333333") == "ok"
        assert (roster(table).find("marc").role, status(table, "nina")) == (
            "supervisor",
            "disabled",
        )
        assert [is_blocked(table, p) for p in ("lifted", "contested", "new")] == [False, True, True]
    assert roster(one).find("olga")[:3] == roster(two).find("olga")[:3]
    clashes = [e.event for table in studio.tables for e in recorded(table, ev.RolesClashed)]
    assert [clash.name.lower() for clash in clashes] == ["olga"]
    until(lambda: any("role_clash" in open_alarms(table) for table in studio.tables))


def test_a_table_that_was_stopped_takes_an_unblock_and_gives_its_own_changes(studio):
    one, two = studio.tables
    add_everywhere(studio, "paul", "rita")
    block_everywhere(studio, "forgiven")
    settle(one, two)
    two.kill()
    one.do("block", player="forgiven", on=False)
    one.do("enable", person="paul", on=False)
    roster(two).set_pin("rita", "444444")
    done = croupier("staff", "set-role", two.dir, "rita", "--role", "supervisor")
    assert "the studio is told when it starts" in done.stderr
    two.start()
    until(lambda: status(two, "paul") == "disabled" and roster(one).find("rita").pins == 2)
    settle(one, two)
    assert not any(is_blocked(table, "forgiven") for table in studio.tables)
    assert sign_in(one, "rita", "444444") == "ok"
    assert roster(one).find("rita").role == "supervisor"


def test_a_table_that_joins_adds_its_names_and_bars_and_tells_of_a_clash(studio, tmp_path):
    one = studio.one
    add_everywhere(studio, "sam", "tom")
    block_everywhere(studio, "barred there", "barred here")
    one.do("block", player="barred here", on=False)
    three = LiveTable(tmp_path, table={"id": "three"})
    roster(three).add("SAM", "supervisor", "555555")
    roster(three).add("tom", "croupier", "555555")
    roster(three).set_enabled("tom", enabled=False)
    roster(three).add("uma", "croupier", "555555")
    with three:
        three.do("block", player="barred here")
        three.do("block", player="barred there", on=False)
        three.stop()
        three.configure(studio={"url": studio.server.url})
        three.start()
        settle(three, one)
        for table in (one, three):
            codes = [sign_in(table, *who) for who in (["sam"], ["tom"], ["uma", "555555"])]
            assert codes == ["ok", "disabled", "ok"]
            assert roster(table).find("sam").role == "croupier"
            assert is_blocked(table, "barred here")
            assert is_blocked(table, "barred there")
        (clash,) = recorded(three, ev.RolesClashed)
        assert (clash.actor, clash.event) == (
            "(studio)",
            ev.RolesClashed("sam", "croupier", "supervisor"),
        )


def test_a_new_table_with_no_staff_takes_the_studios_and_raises_no_alarm(studio, tmp_path):
    table = table_of(studio.server, tmp_path, "four")
    table.folder.staff.unlink()
    roster(table).create()
    with table:
        until(lambda: sign_in(table, "simon") == "ok")
        settle(studio.one, table)
        assert not recorded(table, ev.Flagged)


@pytest.mark.parametrize("place", ["same", "bare"])
def test_a_restored_table_undoes_nothing_but_keeps_its_bars(studio, tmp_path, place):
    one, two = studio.tables
    name, barred, freed = (f"{word} {place}" for word in ("vera", "barred", "freed"))
    add_everywhere(studio, name)
    block_everywhere(studio, freed)
    assert croupier("backup", two.dir, tmp_path / "backup").returncode == 0
    two.do("reset-pin", person=name, pin="666666")
    two.do("block", player=barred)
    two.do("block", player=freed, on=False)
    settle(two, one)
    two.stop()
    if place == "bare":
        two.folder.path.rename(tmp_path / "lost")
    assert croupier("restore", tmp_path / "backup", two.dir, "--backup-only").returncode == 0
    two.start()
    settle(two, one)
    for table in studio.tables:
        assert sign_in(table, name, "666666") == "ok"
        assert is_blocked(table, barred)
        assert is_blocked(table, freed)


def test_a_bucket_that_is_lost_is_filled_again(studio):
    add_everywhere(studio, "wim")
    block_everywhere(studio, "kept")
    with_bucket(studio, lambda jetstream, _: jetstream.delete_key_value(BUCKET))
    settle(*studio.tables)
    keys = with_bucket(studio, lambda _, bucket: bucket.keys())
    assert {Member("wim", "croupier", "", True).key, Block("kept", True).key} <= set(keys)


def test_an_entry_that_is_deleted_or_spoilt_is_mended_and_changes_nothing(studio):
    block_everywhere(studio, "deleted", "spoilt", "misfiled")
    keys = [Block(player, True).key for player in ("deleted", "spoilt", "misfiled")]

    async def spoil(_, bucket):
        await bucket.delete(keys[0])
        await bucket.put(keys[1], b"\xff{")
        await bucket.put(keys[2], b'{"type":"block","account":"stranger","on":true}')

    async def read(_, bucket):
        return [json.loads((await bucket.get(key)).value)["account"] for key in keys]

    with_bucket(studio, spoil)
    settle(*studio.tables)
    assert with_bucket(studio, read) == ["deleted", "spoilt", "misfiled"]
    assert not is_blocked(studio.one, "stranger")


def test_a_damaged_memory_of_the_studio_only_makes_a_table_join_anew(studio):
    studio.two.stop()
    studio.two.folder.studio.write_bytes(b"not a database" * 100)
    studio.two.start()
    block_everywhere(studio, "after damage")
    said = croupier("doctor", studio.two.dir).stdout
    assert f"has the bucket {BUCKET}" in said
    assert "studio.db" not in said


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ({"user": "studio"}, "studio.url is missing"),
        ({"url": "http://nats"}, "studio.url is wrong"),
        ({"url": "127.0.0.1", "gateways": True}, "studio.gateways is not a setting"),
        ({"url": "127.0.0.1", "password": "hidden"}, "user and password go together"),
        ({"url": "127.0.0.1", "tls_ca": "absent.crt"}, "absent.crt cannot be read"),
    ],
)
def test_a_bad_section_is_refused_at_the_start(tmp_path, section, complaint):
    table = LiveTable(tmp_path, studio=section, shoe={"port": str(tmp_path / "none")})
    refused = croupier("serve", table.dir)
    assert (refused.returncode, "hidden" in refused.stderr) == (1, False)
    assert complaint in refused.stderr
