"""What players have written, at the side, each line for long enough to be read."""

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, Literal, NamedTuple, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QStaticText, QTextOption, QTransform

from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.painting import RIGHT
from croupier.wire.accounts import in_words
from croupier.wire.chat import ChatLine

Moment: TypeAlias = Literal["rest", "betting", "cards"]

WIDTH: Final = 292
MOST_HEIGHT: Final = 300
EDGE: Final = 12
HEAD: Final = 26
NAME: Final = 20
GAP: Final = 6
SIZES: Final = (28, 24, 22, 20, 18, 15, 12, 10)
SHOWN_S: Final = 45.0
"""How long a line stays if none is waiting."""
REMEMBERED: Final = 200

_QUICK: Final = re.compile(r"[ -\u024f\u0386-\u03ce\u0400-\u045f\u2010-\u2027€]*")
"""Latin, Greek and Cyrillic. For anything else Qt may search the machine's fonts, which can stop
the whole console for half a second, even from another thread."""
_ONE_FONT: Final = re.compile(
    r"[\u200d\u2600-\u27bf\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\ufe0f\U0001f1e6-\U0001faff]"
)
"""Chinese, Japanese, Korean and emoji: many characters, which take few searches."""
MOST_BLOCKS: Final = 2
"""Of 128 other characters each. Qt searches once for each script in a line."""
_TITLE: Final = Phrase("Players write")
_WAITING: Final = Phrase("{count} more")


class Chat(NamedTuple):
    lines: tuple[ChatLine, ...] = ()
    waiting: int = 0
    language: str = ""


def reading_s(line: ChatLine) -> float:
    return 5 + min(len(line.text), 200) / 20


def _can_be_set_out(line: ChatLine, moment: Moment) -> bool:
    """Without keeping a card, or the close of betting, waiting for the console."""
    unusual = _QUICK.sub("", line.player + line.text)
    if moment == "betting":
        return len({ord(each) // 128 for each in _ONE_FONT.sub("", unusual)}) <= MOST_BLOCKS
    return moment == "rest" or not unusual


def height_of(lines: Sequence[ChatLine]) -> float:
    return HEAD + sum(NAME + _set_out(line.text)[0].size().height() + GAP for line in lines)


@lru_cache(maxsize=32)
def _set_out(text: str) -> tuple[QStaticText, QFont]:
    """In the largest type in which it has room."""
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    made = QStaticText(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setTextOption(wrapping)
    made.setTextWidth(WIDTH - 2 * EDGE)
    for size in SIZES:
        made.prepare(QTransform(), face := theme.font(size))
        if made.size().height() <= MOST_HEIGHT - HEAD - NAME - GAP:
            break
    return made, face


class ChatQueue:
    """A line gives way only once it has been on show for its reading time, and players take turns.

    So nobody can push another's line off the console unread.
    """

    def __init__(self) -> None:
        self._shown_s: dict[ChatLine, float] = {}
        self._taken: deque[tuple[int, str]] = deque(maxlen=REMEMBERED)
        """The number and the account of each that has had its turn."""

    def advance(
        self, offered: Sequence[ChatLine], shown_s: float, language: str, moment: Moment = "rest"
    ) -> Chat:
        """`shown_s` is how long the lines have been in sight since the last call."""
        self._shown_s = {
            line: so_far + shown_s
            for line, so_far in self._shown_s.items()
            if line in offered and so_far + shown_s < SHOWN_S
        }
        numbers = {number for number, _ in self._taken}
        waiting = [line for line in offered if line.number not in numbers]
        if ready := [line for line in waiting if _can_be_set_out(line, moment)]:
            turns = {account: turn for turn, (_, account) in enumerate(self._taken)}
            line = min(ready, key=lambda each: turns.get(each.account, -1))
            if self._make_room(line):
                self._shown_s[line] = 0
                self._taken.append((line.number, line.account))
                waiting.remove(line)
        return Chat(tuple(self._shown_s), len(waiting), language)

    def _make_room(self, line: ChatLine) -> bool:
        staying = dict(self._shown_s)
        for oldest, shown_s in self._shown_s.items():
            if height_of([*staying, line]) <= MOST_HEIGHT:
                break
            if shown_s < reading_s(oldest):
                return False
            del staying[oldest]
        self._shown_s = staying
        return True


class ChatPanel(Panel[Chat]):
    def describe(self, shown: Chat) -> str:
        return "\n".join(f"{in_words(line.account)}: {line.text}" for line in shown.lines)

    def paint(self, sketch: Sketch, shown: Chat) -> None:
        sketch.box((0, 0, sketch.width, sketch.height), theme.RAISED, 14, theme.KEYED)
        head = (EDGE, 5, WIDTH - 2 * EDGE, HEAD - 6)
        sketch.text(head, _TITLE(shown.language), 15, theme.MUTED)
        if shown.waiting:
            more = _WAITING(shown.language, count=shown.waiting)
            sketch.text(head, more, 15, theme.IVORY, RIGHT, bold=True)
        for count, line in enumerate(shown.lines):
            top = height_of(shown.lines[:count])
            name = (EDGE, top, WIDTH - 2 * EDGE, NAME)
            sketch.text(name, in_words(line.account), 17, theme.GOLD, bold=True)
            sketch.paragraph(EDGE, top + NAME, *_set_out(line.text))
