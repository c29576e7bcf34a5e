import pytest

from tests.drivers.support import Pty


@pytest.fixture
def pty(tmp_path):
    made = Pty(tmp_path / "reader").plug()
    yield made
    made.unplug()
