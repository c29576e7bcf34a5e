"""Restoring through the replica, following it and taking over, as real processes."""

import asyncio
import contextlib
import secrets
import shutil
import signal

import pytest

from croupier.admin.drafts import SIDE_FILES
from croupier.admin.new_table import make_table
from croupier.archive.archive import Archive
from croupier.auth.roster import Roster
from croupier.folder import Folder
from croupier.journal.reader import JournalReader
from croupier.journal.writer import Journal
from croupier.link.nats import NatsConnection
from croupier.replica import fencing
from croupier.replica.errors import ReplicaError
from croupier.replica.folder_file import recall
from croupier.replica.messages import Record
from croupier.replica.stream import Stream
from croupier.server import takeover
from croupier.settings import load_settings
from croupier.table import events as ev
from tests.harness import BLACK_COULEUR, PIN, LiveTable, croupier, start_croupier, until
from tests.harness.broker import Broker, operator_mode
from tests.replica import rows


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("nats")) as broker:
        yield broker


class Studio:
    """A table with a stream of its own, its backup, and a place for its spare."""

    def __init__(self, parent, url, **replica):
        self.id, self.url = f"t{secrets.token_hex(4)}", url
        self.table = LiveTable(parent, table={"id": self.id}, replica={"url": url, **replica})
        self.backup, self.spare = parent / "backup.db", Folder(parent / "spare")

    def back_up(self):
        succeed("backup", self.table.dir, self.backup)

    def restore(self, *flags):
        return succeed("restore", self.backup, self.spare.path, *flags)

    def lose_the_machine(self):
        self.table.kill()
        shutil.rmtree(self.table.folder.path)

    def serve_the_spare(self):
        self.table.folder = self.spare
        self.table.start()
        return self.table.status()

    def on_stream(self, work):
        async def run():
            async with Stream(NatsConnection(url=self.url), self.spare.path, self.id) as stream:
                return await work(stream, await stream.end())

        return asyncio.run(run())

    def end(self):
        return self.on_stream(lambda _, end: asyncio.sleep(0, end))

    def until_replicated(self):
        until(lambda: self.end().record.position == head(self.table.folder).position)


@pytest.fixture
def studio(tmp_path, broker, request):
    studio = Studio(tmp_path, broker.url, **getattr(request, "param", {}))
    with studio.table:
        studio.table.fund("ada", 100_00)
        studio.back_up()
        yield studio


def succeed(*arguments):
    done = croupier(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def head(folder):
    with JournalReader.open(folder.journal) as journal:
        return journal.head()


def recorded(folder, kind):
    with JournalReader.open(folder.journal) as journal:
        return [entry.event for entry in journal.entries(0, kind)]


def lasting_files(folder):
    paths = (path for path in folder.path.rglob("*") if path.is_file() and path != folder.lock)
    return {path: path.read_bytes() for path in paths if not path.name.endswith(SIDE_FILES)}


@contextlib.contextmanager
def following(folder):
    log = folder.path.with_name("follow.log")
    process = start_croupier("follow", folder.path, log=log)
    try:
        until(lambda: "the spare is level" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process, log
    finally:
        if process.poll() is None:
            process.send_signal(signal.SIGKILL)
        process.wait(60)


def test_a_spare_finishes_the_coup_in_play(studio):
    table = studio.table
    table.deal(BLACK_COULEUR)
    table.do("transfer", id="late", player="ada", cents=5_00)
    table.open()
    table.do("close")
    first, *rest = BLACK_COULEUR.split()
    before, key = table.scan(first), table.folder.token_key.read_bytes()
    last = head(table.folder)
    studio.lose_the_machine()
    end = studio.end()

    assert "nothing has been lost" in studio.restore()
    assert (head(studio.spare), studio.end()) == (last, end)

    after = studio.serve_the_spare()
    assert (after.coup, after.shoe, after.felt) == (before.coup, before.shoe, before.felt)
    assert after.holds == ("check_cards",)
    assert not recorded(studio.spare, ev.Restored)
    assert studio.spare.token_key.read_bytes() == key
    table.do("transfer", id="late", player="ada", cents=5_00)
    assert table.balance("ada") == 105_00
    table.do("checked")
    table.until(lambda view: view.shoe_online)
    table.scan(" ".join(rest))
    table.do("confirm")
    succeed("verify", studio.spare.path)


@pytest.mark.parametrize("studio", [{"wait": False}], indirect=True)
def test_a_table_that_did_not_wait_is_restored_as_a_new_epoch(studio):
    studio.table.fund("ada", 5_00)
    studio.until_replicated()
    studio.lose_the_machine()
    assert "may be lost" in studio.restore()
    assert studio.serve_the_spare().recovery == "renumber"
    assert len(recorded(studio.spare, ev.Restored)) == 1
    assert studio.table.balance("ada") == 105_00


@pytest.mark.parametrize("studio", [{"wait": False}], indirect=True)
@pytest.mark.parametrize("its_place", ["known", "damaged"])
def test_a_restore_in_place_keeps_what_the_replica_never_had(studio, its_place):
    table = studio.table
    table.stop()
    with Journal.open(table.folder.journal) as journal:
        journal.load()
        journal.append(1, "simon", ev.Blocked("ada", True, "asked to be"))
        journal.commit()
    if its_place == "damaged":
        table.folder.replica.write_text("{")
    succeed("restore", studio.backup, table.dir)
    table.start()
    studio.until_replicated()
    assert [each.player for each in recorded(table.folder, ev.Blocked)] == ["ada"]


def test_a_folder_that_parted_from_the_replica_is_asked_which_to_keep(studio):
    studio.restore("--without-replica")
    studio.table.fund("ada")
    before = head(studio.spare)
    refused = croupier("restore", studio.backup, studio.spare.path)
    assert (refused.returncode, "--backup-only" in refused.stderr) == (1, True)
    assert head(studio.spare) == before
    assert "nothing has been lost" in studio.restore("--backup-only")


def test_a_following_spare_stays_level_and_gives_way_to_serve(studio):
    table = studio.table
    studio.restore()
    with following(studio.spare) as (process, log):
        table.deal(BLACK_COULEUR)
        Roster(table.folder.staff).set_enabled("claire", enabled=False)
        until(lambda: "claire is disabled in the journal" in log.read_text())
        table.kill()
        last = studio.end().record.position
        until(lambda: head(studio.spare).position == last)
        assert "already running" in croupier("follow", studio.spare.path).stderr
        studio.serve_the_spare()
        assert process.wait(60) == 0
    assert not Roster(studio.spare.staff).require("claire").enabled
    assert not studio.spare.stop_following.exists()
    assert "is not a spare" in croupier("follow", studio.spare.path).stderr


def test_a_following_spare_keeps_its_archive(studio):
    studio.restore()
    with following(studio.spare) as (_, log):
        assert "bringing its journal and its archive level" in log.read_text().splitlines()[0]
    archive = Archive(studio.spare, load_settings(studio.spare.settings))
    with contextlib.closing(archive):
        assert archive.position >= head(studio.spare).position > 0


def test_a_takeover_stops_a_table_that_is_still_dealing(studio, tmp_path):
    (tmp_path / "other").mkdir()
    sections = {"table": {"id": studio.id, "cut": 11}, "replica": {"url": studio.url}}
    spare = LiveTable(tmp_path / "other", **sections)
    Roster(studio.table.folder.staff).add("zoé", "croupier", PIN)
    until(lambda: "zoé" in recorded(studio.table.folder, ev.RosterChanged)[-1].roster)
    studio.table.fund("ada", 1_00)
    said = succeed("restore", studio.backup, spare.dir)
    for difference in ("zoé is a croupier in the journal", "table.cut", "token.key"):
        assert difference in said
    studio.table.fund("ada", 2_00)
    with spare:
        assert spare.balance("ada") == 103_00
        studio.table.until(lambda view: "taken over" in (view.stopped or ""))
    studio.table.stop()
    assert "taken over" in croupier("serve", studio.table.dir).stderr
    assert "is now a spare" in succeed("restore", studio.backup, studio.table.dir)
    assert head(studio.table.folder) == head(spare.folder)


@pytest.mark.parametrize("studio", [{"wait": True}, {"wait": False}], indirect=True)
def test_a_takeover_that_is_cut_short_is_finished_by_the_next(studio, monkeypatch):
    studio.until_replicated()
    studio.lose_the_machine()
    studio.restore()
    folder, end = studio.spare, studio.end()
    settings, remember = load_settings(folder.settings), takeover.remember

    def take_over(dying_as=None):
        def remember_or_die(folder, remembered):
            if remembered.role == dying_as:
                raise InterruptedError
            remember(folder, remembered)

        monkeypatch.setattr(takeover, "remember", remember_or_die)
        with Journal.open(folder.journal) as journal:
            takeover.take_over(folder, settings, journal, print)

    for role in ("spare", "table"):
        with pytest.raises(InterruptedError):
            take_over(dying_as=role)
    assert "has begun to take over" in croupier("follow", folder.path).stderr
    take_over()
    assert recall(folder).role == "table"
    assert studio.end().sequence == recall(folder).sequence == end.sequence + 1
    assert [each.whole for each in recorded(folder, ev.TookOver)] == [settings.replica.wait]
    assert len(recorded(folder, ev.Restored)) == (not settings.replica.wait)


def test_a_stream_that_is_behind_the_spare_may_have_lost_more(studio, tmp_path):
    studio.lose_the_machine()
    studio.restore()
    with JournalReader.open(studio.spare.journal) as journal:
        first = Record(kind="mode", writer="old", waiting=True, position=1, hash=journal.hash_at(1))
    (tmp_path / "nats").mkdir()
    with Broker(tmp_path / "nats") as shorter:

        async def fill():
            async with Stream(NatsConnection(url=shorter.url), tmp_path, studio.id) as stream:
                await stream.create(keep_days=2)
                await stream.append_record(await stream.end(), first)

        asyncio.run(fill())
        studio.table.folder = studio.spare
        studio.table.configure(replica={"url": shorter.url})
        assert studio.serve_the_spare().recovery == "renumber"
        studio.table.stop()


def test_entries_that_break_the_chain_are_refused_and_fence_nobody(studio):
    studio.lose_the_machine()
    studio.restore()

    async def append_an_altered_entry(stream, end):
        altered = [row._replace(body=b"{ }") for row in rows.chained([b"{}"], end.record)]
        previous, writer = end.record.hash, end.record.writer
        return await stream.append_entries(
            end, altered, previous=previous, writer=writer, waiting=True
        )

    end, before = studio.on_stream(append_an_altered_entry), head(studio.spare)
    for command in (("restore", studio.backup), ("follow",), ("serve",)):
        refused = croupier(*command, studio.spare.path)
        assert (refused.returncode, "was altered" in refused.stderr) == (1, True)
    assert (head(studio.spare), studio.end()) == (before, end)


def test_with_no_replica_to_reach_nothing_is_guessed(tmp_path, monkeypatch):
    (tmp_path / "nats").mkdir()
    with Broker(tmp_path / "nats") as broker:
        studio = Studio(tmp_path, broker.url)
        with studio.table:
            studio.back_up()
        studio.restore()
        before = head(studio.spare)
        with following(studio.spare) as (_, log):
            broker.stop()
            until(lambda: "is not following" in log.read_text())
            broker.start()
            until(lambda: log.read_text().count("the spare is level") == 2)
    monkeypatch.setattr(fencing, "PATIENCE_S", 0)
    settings = load_settings(studio.spare.settings)
    with Journal.open(studio.spare.journal) as journal, pytest.raises(ReplicaError, match="NATS"):
        takeover.take_over(studio.spare, settings, journal, print)
    assert (recall(studio.spare).role, head(studio.spare)) == ("spare", before)

    # Neither a new folder, nor one whose own settings name no replica.
    for folder in (Folder(tmp_path / "new"), make_table(tmp_path / "fresh")):
        files = lasting_files(folder)
        refused = croupier("restore", studio.backup, folder.path)
        assert refused.returncode == 1
        assert broker.where in refused.stderr
        assert "--without-replica" in refused.stderr
        assert lasting_files(folder) == files

    assert "may be lost" in studio.restore("--without-replica")
    assert recall(studio.spare) is None


def test_credentials_that_are_only_in_the_backup_reach_the_replica(tmp_path):
    (tmp_path / "nats").mkdir()
    creds = tmp_path / "replica.creds"
    with Broker(tmp_path / "nats", operator_mode(creds)) as broker:
        studio = Studio(tmp_path, broker.url, credentials="secrets/replica.creds")
        shutil.copy(creds, studio.table.folder.secrets)
        with studio.table:
            studio.back_up()
            studio.table.fund("ada")
            studio.lose_the_machine()
        assert "nothing has been lost" in studio.restore()


def test_no_restore_brings_back_someone_who_was_disabled(tmp_path):
    with LiveTable(tmp_path) as table:
        succeed("backup", table.dir, tmp_path / "backup.db")
        Roster(table.folder.staff).set_enabled("claire", enabled=False)
        until(lambda: "disabled" in recorded(table.folder, ev.RosterChanged)[-1].roster["claire"])
    table.folder.staff.unlink()
    assert "claire is disabled" in succeed("restore", tmp_path / "backup.db", table.dir)
    assert not Roster(table.folder.staff).require("claire").enabled
