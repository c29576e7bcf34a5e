import os

import pytest
from hypothesis import HealthCheck, settings

from tests.harness import Table

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
