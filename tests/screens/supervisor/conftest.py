import pytest

from tests.screens.supervisor.sitting import Sitting


@pytest.fixture
def sit():
    sittings = []

    def sit(*tables, **options):
        sittings.append(Sitting(*tables, **options))
        return sittings[-1]

    yield sit
    for each in sittings:
        each.close()


@pytest.fixture
def simon(live, sit):
    return sit(live).sign_in()
