"""A webhook that answers 410 is sent nothing more until it is resumed, and then misses nothing."""

from croupier.journal.reader import JournalReader
from tests.harness import RED_COULEUR, LiveTable, until
from tests.server.test_children import alarms_of


def test_a_410_stops_delivery_until_it_is_resumed_or_the_table_restarts(tmp_path, receiver):
    def standing(count):
        """Waits until so many were raised, and returns those that have not ended."""
        until(lambda: len(alarms_of(table, "publisher_gone")) == count)
        return [each for each in alarms_of(table, "publisher_gone") if not each["ended_at"]]

    receiver.script.extend([None, *[(410, {})] * 3])
    with LiveTable(tmp_path, publish=[receiver.block | {"name": "results"}]) as table:
        assert not table.attempt("resume-publisher", publisher="results").ok
        table.deal(RED_COULEUR)
        (alarm,) = standing(1)
        assert alarm["publisher"] == "results"
        assert alarm["evidence"][0].endswith("answered 410")
        lag = table.status().health.publishers[0].lag
        table.deal(RED_COULEUR, fresh=True)
        table.until(lambda view: view.health.publishers[0].lag > lag)
        assert len(receiver.posts) == 2

        table.do("resume-publisher", publisher="results")
        assert (len(standing(2)), len(receiver.posts)) == (1, 3)
        table.stop()
        table.start()
        assert (len(standing(3)), len(receiver.posts)) == (1, 4)

        table.do("resume-publisher", publisher="results")
        with JournalReader.open(table.folder.journal) as journal:
            last = journal.head().seq
        assert [event["seq"] for event in receiver.wait_for(last)] == list(range(1, last + 1))
        until(lambda: not standing(3))
