import pytest

from croupier.screens.theme import apply_theme
from tests.harness import LiveTable


@pytest.fixture(autouse=True)
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def live(tmp_path):
    with LiveTable(tmp_path) as table:
        yield table
