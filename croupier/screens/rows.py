"""A coup's two rows, with their totals, at whatever size they are given."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from croupier.game.cards import Card, card_name
from croupier.game.coup import Row, lay_out
from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.cards import ASPECT, INDEX, draw_card
from croupier.screens.painting import CENTRE, draw_box, draw_text, painter_on
from croupier.wire.views import Place, StaffView

ROW_NAMES: Final = {"black": Phrase("BLACK"), "red": Phrase("RED")}
IN_PLAY: Final = Phrase("IN PLAY")
WINS: Final = Phrase("WINS")
TIE: Final = Phrase("APRÈS")
COULEUR: Final = Phrase("COULEUR")
KEYED: Final = Phrase("KEYED")
CORRECTED: Final = Phrase("AMENDED")
WAITING: Final = Phrase("WAITS")
STRAY: Final = Phrase("STRAY")
DOUBTS: Final = {
    "unread": Phrase("UNREAD"),
    "repeat": Phrase("TWICE?"),
    "impossible": Phrase("IMPOSSIBLE"),
}


class RowState(NamedTuple):
    places: tuple[Place, ...] = ()
    total: int = 0
    mark: Phrase | None = None
    """`IN_PLAY`, `WINS` or `TIE`."""
    past: bool = False
    language: str = ENGLISH


def split_rows(felt: Sequence[Place]) -> tuple[list[Place], list[Place]]:
    """Black and Red. Cards that are in no row yet follow the last that is."""
    black: list[Place] = []
    red: list[Place] = []
    row = black
    for place in felt:
        if place.place == "red" or (black and black[-1].completes_row):
            row = red
        row.append(place)
    return black, red


class CoupRows(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.language = ENGLISH
        self.black, self.red = RowStrip("black", self), RowStrip("red", self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(720, 260)

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 130)

    def show_view(self, view: StaffView, *, past: bool = False) -> None:
        """The coup in play."""
        black, red = split_rows(view.felt if view.phase != "proving" else ())
        in_play = view.row_in_play if view.phase == "dealing" else None
        winner = view.outcome.winner if view.outcome else None
        self._show((black, red), (view.black_total, view.red_total), in_play, winner, past)

    def show_cards(self, cards: Sequence[Card], *, past: bool = False) -> None:
        """Any list of cards, whole coup or not, with no `??`. `past` dims it."""
        coup = lay_out(cards)
        black = [Place(card, "read", "black") for card in coup.black]
        red = [Place(card, "read", "red") for card in coup.red]
        red += [Place(card, "read", "stray") for card in coup.surplus]
        winner = coup.outcome.winner if coup.is_complete else None
        in_play = coup.row_in_play if cards else None
        self._show((black, red), (coup.black_total, coup.red_total), in_play, winner, past)

    def _show(
        self,
        rows: tuple[list[Place], list[Place]],
        totals: tuple[int, int],
        in_play: Row | None,
        winner: str | None,
        past: bool = False,
    ) -> None:
        for strip, places, total in zip((self.black, self.red), rows, totals, strict=True):
            mark = (
                IN_PLAY if strip.row == in_play else {strip.row: WINS, "tie": TIE}.get(winner or "")
            )
            strip.show_state(RowState(tuple(places), total, mark, past, self.language))

    def resizeEvent(self, event: QResizeEvent) -> None:
        gap = round(self.height() * 0.024)
        height = (self.height() - gap) // 2
        self.black.setGeometry(0, 0, self.width(), height)
        self.red.setGeometry(0, self.height() - height, self.width(), height)


class RowStrip(QWidget):
    def __init__(self, row: Row, parent: QWidget) -> None:
        super().__init__(parent)
        self.row = row
        self.state = RowState()

    def show_state(self, state: RowState) -> None:
        old, self.state = self.state, state
        if state == old:
            return
        cards = " ".join(card_name(place.card) for place in state.places)
        self.setAccessibleName(f"{ROW_NAMES[self.row](state.language)} {state.total}: {cards}")
        count = len(state.places)
        one_more = state._replace(places=state.places[:-1], total=old.total) == old and count > 1
        if one_more and self._card_box(1, count) == self._card_box(1, count - 1):
            self.update(self._plate().toAlignedRect())
            self.update(self._card_box(count - 1, count).toAlignedRect().adjusted(-1, -1, 1, 1))
        else:
            self.update()

    def _unit(self) -> float:
        return min(self.height() / 100, self.width() / 400)

    def _plate(self) -> QRectF:
        unit = self._unit()
        return QRectF(6 * unit, self.height() / 2 - 44 * unit, 88 * unit, 88 * unit)

    def _card_box(self, index: int, count: int) -> QRectF:
        """Cards close up as a row grows, and shrink rather than hide a rank or a suit."""
        unit = self._unit()
        left = 104 * unit
        room = self.width() - left - 7 * unit
        gaps = max(count - 1, 1)
        width = min(84 * unit * ASPECT, room / (1 + gaps * INDEX))
        step = min(width * 1.07, (room - width) / gaps)
        height = width / ASPECT
        return QRectF(left + index * step, (self.height() - height) / 2, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        state, unit, count = self.state, self._unit(), len(self.state.places)
        lit = state.mark is not None and not state.past
        edge = theme.GOLD if lit and state.mark is IN_PLAY else None
        with painter_on(self) as painter:
            baize = theme.BAIZE_LIT if lit else theme.BAIZE
            draw_box(painter, QRectF(self.rect()), 8 * unit, baize, edge, 2.2 * unit)
            self._paint_plate(painter, unit)
            for index, place in enumerate(state.places):
                box = self._card_box(index, count)
                if event.region().intersects(box.toAlignedRect()):
                    last = index == count - 1
                    step = self._card_box(index + 1, count).x() - box.x()
                    self._paint_card(painter, box, place, index, box.width() if last else step)
            if state.past:
                veil = QColor(theme.BAIZE)
                veil.setAlphaF(0.55)
                draw_box(painter, QRectF(self.rect()), 8 * unit, veil)

    def _paint_plate(self, painter: QPainter, unit: float) -> None:
        state, plate = self.state, self._plate()
        draw_box(painter, plate, 5 * unit, theme.INK if self.row == "black" else theme.ALARM)

        def band(top: float, height: float) -> QRectF:
            return QRectF(plate.x() + 5 * unit, plate.y() + top * unit, 78 * unit, height * unit)

        name = ROW_NAMES[self.row](state.language)
        draw_text(painter, band(3, 16), name, 13 * unit, theme.IVORY, CENTRE, bold=True)
        total = str(state.total) if state.places or state.mark else "–"
        draw_text(painter, band(17, 52), total, 56 * unit, theme.IVORY, CENTRE, bold=True)
        if state.mark is not None:
            fill = theme.GOLD if state.mark is IN_PLAY else theme.IVORY
            draw_box(painter, band(69, 15), 3 * unit, fill)
            mark = state.mark(state.language)
            draw_text(painter, band(69, 15), mark, 11 * unit, theme.INK, CENTRE, bold=True)
        if state.mark is IN_PLAY:
            x, y = plate.right() + 1.5 * unit, plate.center().y()
            arrow = [QPointF(x, y - 7 * unit), QPointF(x + 7 * unit, y), QPointF(x, y + 7 * unit)]
            painter.setPen(theme.GOLD)
            painter.drawPolygon(QPolygonF(arrow))

    def _paint_card(
        self, painter: QPainter, box: QRectF, place: Place, index: int, showing: float
    ) -> None:
        draw_card(painter, box.topLeft(), place.card, box.height())
        height, width = box.height() * 0.16, min(box.width(), showing)
        if place.place in ("waiting", "stray") and place.doubt is None:
            draw_box(painter, box, box.height() * 0.06, QColor(0, 0, 0, 80))
        for level, (tag, fill, ink) in enumerate(self._tags(place, index), 1):
            band = QRectF(box.x(), box.bottom() - level * height, width, height)
            draw_box(painter, band, height * 0.25, fill)
            text = tag(self.state.language)
            if width < box.width() * 0.6:
                text = text[:3]
            draw_text(painter, band, text, height * 0.72, ink, CENTRE, bold=True)

    def _tags(self, place: Place, index: int) -> list[tuple[Phrase, QColor, QColor]]:
        tags = []
        if index == 0 and self.row == "black":
            tags.append((COULEUR, theme.GOLD, theme.INK))
        if place.source in ("keyed", "named", "corrected"):
            tag = CORRECTED if place.source == "corrected" else KEYED
            tags.append((tag, theme.KEYED, theme.IVORY))
        if place.doubt is not None:
            tags.append((DOUBTS[place.doubt], theme.ALARM, theme.IVORY))
        elif place.place in ("waiting", "stray"):
            tags.append((WAITING if place.place == "waiting" else STRAY, theme.INK, theme.IVORY))
        return tags
