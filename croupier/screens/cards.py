"""Playing cards, drawn to be read from a metre away, even when only their left edge shows."""

from functools import cache, lru_cache
from typing import Final

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap, QTransform

from croupier.game.cards import UNREAD, Card, is_red, rank_name
from croupier.game.cards import card_name as card_name
from croupier.screens import theme
from croupier.screens.painting import CENTRE, draw_box, draw_text, painter_on, text_width

ASPECT: Final = 0.7
"""A card's width over its height."""
INDEX: Final = 0.44
"""The part of its width that holds its rank and suit."""
_EDGE: Final = QColor("#8d897d")


def draw_card(painter: QPainter, corner: QPointF, card: Card, height: float) -> None:
    """On a screen, from a cache. `corner` is the top left, and the painter must not be scaled."""
    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(corner.toPoint(), card_pixmap(card, round(height), ratio))


@lru_cache(maxsize=256)
def card_pixmap(card: Card, height: int, ratio: float = 1.0) -> QPixmap:
    width = round(height * ASPECT)
    pixmap = QPixmap(max(round(width * ratio), 1), max(round(height * ratio), 1))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with painter_on(pixmap) as painter:
        paint_card(painter, QRectF(0, 0, width, height), card)
    return pixmap


def paint_card(painter: QPainter, box: QRectF, card: Card) -> None:
    """As vectors, on any device."""
    x, y, width, height = box.x(), box.y(), box.width(), box.height()
    unread = card == UNREAD
    fill = theme.WARNING if unread else theme.IVORY
    draw_box(painter, box, height * 0.06, fill, _EDGE, max(height / 120, 1))
    index = QRectF(x + width * 0.03, y + height * 0.03, width * (INDEX - 0.04), height * 0.3)
    if unread:
        draw_text(painter, index, "?", height * 0.3, theme.INK, CENTRE, bold=True)
        lower = QRectF(x + width * 0.4, y + height * 0.3, width * 0.55, height * 0.55)
        draw_text(painter, lower, "?", height * 0.55, theme.INK, CENTRE, bold=True)
        return
    ink = theme.CARD_RED if is_red(card) else theme.INK
    _paint_rank(painter, index, rank_name(card[0]), ink)
    small, large = width * 0.29, width * 0.5
    draw_suit(painter, QPointF(index.center().x(), y + height * 0.44), small, card[1], ink)
    draw_suit(painter, QPointF(x + width * 0.69, y + height * 0.65), large, card[1], ink)


def _paint_rank(painter: QPainter, index: QRectF, rank: str, ink: QColor) -> None:
    """A ten is narrowed, so that it stands as tall as any other rank."""
    size = index.height()
    natural = max(text_width(rank, size, bold=True), index.width())
    painter.save()
    painter.translate(index.topLeft())
    painter.scale(index.width() / natural, 1)
    draw_text(painter, QRectF(0, 0, natural, size), rank, size, ink, CENTRE, bold=True)
    painter.restore()


def draw_suit(painter: QPainter, centre: QPointF, size: float, suit: str, colour: QColor) -> None:
    place = QTransform(size, 0, 0, size, centre.x(), centre.y())
    painter.fillPath(place.map(_suit_shape(suit)), colour)


@cache
def _suit_shape(suit: str) -> QPainterPath:
    """In a unit square about the origin. Drawn, since a kiosk's fonts may lack the signs."""
    if suit == "H":
        return _heart()
    if suit == "D":
        shape = QPainterPath(QPointF(0, -0.54))
        for x, y in ((0.42, 0.0), (0.0, 0.54), (-0.42, 0.0), (0.0, -0.54)):
            tip = QPointF(x, y)
            shape.quadTo((shape.currentPosition() + tip) * 0.45, tip)
        return shape
    if suit == "S":
        shape = QTransform(0.94, 0, 0, -0.86, 0, -0.11).map(_heart())
    else:
        shape = QPainterPath()
        shape.setFillRule(Qt.FillRule.WindingFill)
        for x, y, radius in ((0, -0.28, 0.23), (-0.27, 0.1, 0.23), (0.27, 0.1, 0.23), (0, 0, 0.12)):
            shape.addEllipse(QPointF(x, y), radius, radius)
    stem = QPainterPath(QPointF(0, 0))
    stem.quadTo(0.02, 0.4, 0.19, 0.52)
    stem.lineTo(-0.19, 0.52)
    stem.quadTo(-0.02, 0.4, 0, 0)
    # Curves are flattened when paths are joined, so join them large.
    grow = QTransform.fromScale(500, 500)
    return grow.inverted()[0].map(grow.map(shape).united(grow.map(stem)))


def _heart() -> QPainterPath:
    shape = QPainterPath(QPointF(0, 0.5))
    shape.cubicTo(-0.16, 0.24, -0.5, 0.04, -0.5, -0.21)
    shape.cubicTo(-0.5, -0.53, -0.08, -0.57, 0, -0.23)
    shape.cubicTo(0.08, -0.57, 0.5, -0.53, 0.5, -0.21)
    shape.cubicTo(0.5, 0.04, 0.16, 0.24, 0, 0.5)
    return shape
