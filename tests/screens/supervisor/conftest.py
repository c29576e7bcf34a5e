import pytest

from croupier.locales import ENGLISH
from croupier.screens.supervisor.language import set_language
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
    set_language(ENGLISH)


@pytest.fixture
def simon(live, sit):
    return sit(live).sign_in()
