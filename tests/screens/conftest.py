import pytest
from PySide6.QtGui import QPainter

from croupier.screens.theme import apply_theme
from tests.harness import LiveTable


@pytest.fixture(autouse=True)
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def live(tmp_path):
    with LiveTable(tmp_path) as table:
        yield table


@pytest.fixture
def painted(monkeypatch):
    """The texts that widgets paint for themselves."""
    texts, draw = [], QPainter.drawText

    def note_and_draw(painter, *arguments):
        texts.extend(each for each in arguments if isinstance(each, str))
        return draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", note_and_draw)
    return texts
