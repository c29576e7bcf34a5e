"""The buttons along the bottom. During a question they grow, and it stands above them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from croupier.locales import ENGLISH
from croupier.screens import theme
from croupier.screens.buttons import KeyButton
from croupier.screens.console.menus import Action, Menu
from croupier.screens.console.panel import Box, Panel, Sketch, scaled

GAP: Final = 8
PROMPT: Final = 46
_SUIT_SHARE: Final = 0.52
"""A suit's button is this much of another's width."""
_WIDEST: Final = 360
_WIDEST_CARD: Final = 96


class ButtonRow:
    """Buttons side by side, in the window itself."""

    def __init__(
        self, window: QWidget, on_tap: Callable[[str, QRect], object], text_size: float
    ) -> None:
        self._window, self._on_tap, self._text_size = window, on_tap, text_size
        self._buttons: list[KeyButton] = []
        self._laid: object = None
        self.language = ENGLISH

    def lay(
        self, actions: Sequence[Action | None], box: Box, unit: float, gap: float = GAP
    ) -> None:
        if (actions, box, unit) == self._laid:
            return
        self._laid = actions, box, unit
        while len(self._buttons) < len(actions):
            button = KeyButton(self._window, text_size=self._text_size)
            button.clicked.connect(partial(self._tap, button))
            self._buttons.append(button)
        left, top, width, height = box
        shares = [_share(action) for action in actions]
        each = (width - gap * (len(actions) - 1)) / max(sum(shares), 1)
        cards = any(action and len(action.face.picture) == 2 for action in actions)
        each = min(each, _WIDEST_CARD if cards else _WIDEST)
        for button, action, share in zip(self._buttons, actions, shares, strict=False):
            if action is not None:
                button.unit, button.language = unit, self.language
                button.show_face(action.face)
                button.setEnabled(action.effect is not None)
                button.setGeometry(scaled((left, top, each * share, height), unit).toRect())
            button.setVisible(action is not None)
            left += each * share + gap
        for button in self._buttons[len(actions) :]:
            button.hide()

    def _tap(self, button: KeyButton) -> None:
        self._on_tap(button.face.key, button.geometry())


def _share(action: Action | None) -> float:
    return _SUIT_SHARE if action and len(action.face.picture) == 1 else 1


class Prompt(Panel[str]):
    def describe(self, shown: str) -> str:
        return shown

    def paint(self, sketch: Sketch, shown: str) -> None:
        sketch.box((0, 0, sketch.width, sketch.height), theme.PANEL, 14, theme.GOLD)
        sketch.text((14, 4, sketch.width - 28, PROMPT - 6), shown, 25, theme.GOLD, bold=True)


class Dock:
    def __init__(self, window: QWidget, on_tap: Callable[[str, QRect], object]) -> None:
        self.prompt = Prompt(window)
        self.language = ENGLISH
        self._row = ButtonRow(window, on_tap, 18)
        self._main = ButtonRow(window, on_tap, 22)
        self._corner = ButtonRow(window, on_tap, 17)

    def lay(self, menu: Menu, row: Box, main: Box, corner: Box, unit: float) -> None:
        self._row.language = self._main.language = self.language
        self.prompt.setVisible(bool(menu.prompt))
        if menu.prompt:
            self.prompt.display(menu.prompt)
            self.prompt.place(row, unit)
            left, top, width, height = row
            row = (left + GAP, top + PROMPT, width - 2 * GAP, height - PROMPT - GAP)
        self._row.lay(menu.row, row, unit, GAP / 2 if menu.prompt else GAP)
        self._main.lay(menu.main, main, unit)
        self._corner.lay(menu.corner, corner, unit)
