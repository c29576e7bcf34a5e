import pytest

from tests.harness import LiveTable
from tests.office.platform import Platform


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    """Shared by a module's tests, which each use players of their own and leave it idle."""
    with LiveTable(tmp_path_factory.mktemp("office")) as table:
        yield table
    assert "Traceback" not in table.log.read_text()


@pytest.fixture
def platform(live):
    return Platform(live)
