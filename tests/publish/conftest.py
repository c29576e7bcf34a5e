import contextlib

import pytest

from croupier.folder import Folder
from croupier.publish.courier import Courier, running
from croupier.publish.registry import make_outlets
from croupier.settings import Settings
from tests.harness import until
from tests.publish.receiver import Receiver


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def table(make_table, folder):
    """A table in this process, with its journal where publishers look for it."""
    return make_table(folder.journal)


@pytest.fixture
def receiver():
    with Receiver() as started:
        yield started


@pytest.fixture
def publishing(table, folder):
    """Runs a real courier for a `[[publish]]` block, told of all that the table has so far."""

    @contextlib.contextmanager
    def run(block, *, publisher=None):
        (outlet,) = make_outlets(Settings.model_validate({"publish": [block]}), folder)
        courier = Courier(outlet._replace(publisher=publisher or outlet.publisher), folder)
        with running([courier]):
            courier.committed(table.journal.position)
            yield courier

    return run


def fault_of(courier):
    return until(lambda: courier.health.error)
