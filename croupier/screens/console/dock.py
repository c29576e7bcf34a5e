"""The buttons along the bottom. During a question they grow, and it stands above them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from croupier.locales import ENGLISH
from croupier.screens import theme
from croupier.screens.buttons import KeyButton
from croupier.screens.console.menus import Action, Menu
from croupier.screens.console.panel import Box, Panel, Sketch, scaled
from croupier.screens.painting import CENTRE
from croupier.screens.rows import ROW_NAMES

GAP: Final = 8
PROMPT: Final = 64
PLATE: Final = 96
_SUIT_SHARE: Final = 0.56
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
        cards = any(a and (len(a.face.picture) == 2 or a.face.result) for a in actions)
        each = min(each, _WIDEST_CARD if cards and width > _WIDEST else _WIDEST)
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
        height = sketch.height if sketch.height < 2 * PROMPT else PROMPT
        box = (14, 4, sketch.width - 28, height - 8)
        sketch.text(box, shown, 25, theme.GOLD, bold=True, wrap=True)


class Plate(Panel[tuple[bool, str, int]]):
    """Whether it is Black, and the row's name and total, at the head of its places."""

    def describe(self, shown: tuple[bool, str, int]) -> str:
        return f"{shown[1]} {shown[2]}"

    def paint(self, sketch: Sketch, shown: tuple[bool, str, int]) -> None:
        is_black, name, total = shown
        width, middle = sketch.width - 8, sketch.height / 2
        sketch.box(
            (0, 0, sketch.width, sketch.height),
            theme.INK if is_black else theme.ALARM,
            10,
            theme.LINE,
        )
        sketch.text((4, middle - 44, width, 28), name, 22, align=CENTRE, bold=True)
        sketch.text((4, middle - 16, width, 60), str(total or "–"), 54, align=CENTRE, bold=True)


class Places(NamedTuple):
    """Where each part of a menu goes."""

    row: Box
    dot: Box
    main: Box
    answers: Box
    corner: Box
    felt: Box


class Dock:
    def __init__(self, window: QWidget, on_tap: Callable[[str, QRect], object]) -> None:
        self.prompt = Prompt(window)
        self.language = ENGLISH
        self.plates = Plate(window), Plate(window)
        self._coup = ButtonRow(window, on_tap, 17), ButtonRow(window, on_tap, 17)
        self._row, self._dot = ButtonRow(window, on_tap, 18), ButtonRow(window, on_tap, 18)
        self._main, self._answers = ButtonRow(window, on_tap, 22), ButtonRow(window, on_tap, 22)
        self._corner = ButtonRow(window, on_tap, 17)

    def lay(self, menu: Menu, places: Places, unit: float) -> None:
        self._main.language, row = self.language, places.row
        self.prompt.setVisible(bool(menu.prompt))
        if menu.prompt:
            self.prompt.display(menu.prompt)
            self.prompt.place(row, unit)
            left, top, width, height = row
            row = (left + GAP, top + PROMPT, width - 2 * GAP, height - PROMPT - GAP)
        self._row.lay(menu.row, row, unit, GAP / 2 if menu.prompt else GAP)
        self._dot.lay((menu.dot,), places.dot, unit)
        self._main.lay((menu.main,), places.main, unit)
        self._answers.lay(menu.answers, places.answers, unit)
        self._corner.lay(menu.corner, places.corner, unit)
        self._lay_coup(menu, places.felt, unit)

    def _lay_coup(self, menu: Menu, felt: Box, unit: float) -> None:
        left, top, width, height = felt
        height = (height - GAP) / 2
        for line, (plate, buttons) in enumerate(zip(self.plates, self._coup, strict=True)):
            y, actions = (
                top + line * (height + GAP),
                menu.places[line].actions if menu.places else (),
            )
            plate.setVisible(bool(menu.places))
            if menu.places:
                row, total, _ = menu.places[line]
                plate.display((row == "black", ROW_NAMES[row](self.language), total))
                plate.place((left, y, PLATE, height), unit)
            box = (left + PLATE + GAP, y, width - PLATE - GAP, height)
            buttons.lay(actions, box, unit, GAP / 2)
