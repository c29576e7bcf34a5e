import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.harness import Table
from tests.harness.forked import FORK_SERVER
from tests.harness.video import LACKING, MISSING

MAX_WORKERS = 8

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Twice the cores, since tests also wait. None for `-s`, or for a single file."""
    files = {each.partition("::")[0] for each in config.args}
    if config.option.capture == "no" or (len(files) == 1 and files.pop().endswith(".py")):
        return 0
    return min(2 * os.cpu_count(), MAX_WORKERS)


def pytest_collection_finish():
    gc.freeze()  # Or each full collection goes through every module and test again.


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if MISSING and (count := sum(LACKING in str(each.longrepr) for each in skipped)):
        terminalreporter.write_line(
            f"Left out {count} of the tests: the picture {LACKING}. "
            "`scripts/demo --video` installs what is missing, or says how.",
            yellow=True,
        )


@pytest.fixture(scope="session", autouse=True)
def fork_server():
    with FORK_SERVER.serving():
        yield


@pytest.fixture
def make_table():
    """Makes in-process tables, and closes them after the test."""
    made = []

    def make(*arguments, **settings):
        made.append(Table(*arguments, **settings))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def table(make_table):
    return make_table()
