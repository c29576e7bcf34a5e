import contextlib

import pytest

from croupier.folder import Folder
from croupier.publish.registry import make_outlets
from croupier.publish.runner import Runner, running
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
    """Runs a real runner for a `[[publish]]` block, told of all that the table has so far."""

    @contextlib.contextmanager
    def run(block, *, publisher=None):
        (outlet,) = make_outlets(Settings.model_validate({"publish": [block]}), folder)
        runner = Runner(outlet._replace(publisher=publisher or outlet.publisher), folder)
        with running([runner]):
            runner.committed(table.journal.position)
            yield runner

    return run


def fault_of(runner):
    return until(lambda: runner.health.error)
