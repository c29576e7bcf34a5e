"""The frame, which can be magnified, and any notice that stands over it."""

from typing import Final

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from croupier.screens import theme
from croupier.screens.painting import CENTRE, draw_box, draw_text, painter_on, text_width
from croupier.screens.supervisor.clip.playback import Playback
from croupier.screens.supervisor.language import tr

MOST_ZOOM: Final = 8.0
_CLICK_ZOOM: Final = 3.0
_VEIL: Final = QColor(0, 0, 0, 200)


class Picture(QWidget):
    """Painted here and not by a video widget, which can have nothing drawn over it."""

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self.notice, self._frame = "", playback.frame
        self.zoom = 1.0
        self._about = QPointF(0.5, 0.5)
        """The point that magnifying leaves in place, in parts of the width and the height."""
        self.setMinimumHeight(80)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName(tr("The coup's clip"))

    def refresh(self, notice: str) -> None:
        frame = self._playback.frame
        if notice != self.notice or frame is not self._frame:
            self.notice, self._frame = notice, frame
            self.setAccessibleDescription(notice)
            self.update()

    def magnify(self, zoom: float, about: QPointF | None = None) -> None:
        self.zoom = max(1.0, min(zoom, MOST_ZOOM))
        if about is not None and (image := self._playback.image):
            box = self.fitted(image)
            across, down = (about - box.topLeft()).toTuple()
            parts = (across / box.width(), down / box.height())
            self._about = QPointF(*(max(0.0, min(part, 1.0)) for part in parts))
        self.update()

    def fitted(self, image: QImage) -> QRectF:
        size = QSizeF(image.size()).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(QPointF(), size)
        box.moveCenter(QRectF(self.rect()).center())
        return box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.magnify(1.0 if self.zoom > 1 else _CLICK_ZOOM, event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.magnify(self.zoom, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.magnify(self.zoom * 1.25 ** (event.angleDelta().y() / 120), event.position())

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect())
        with painter_on(self) as painter:
            painter.fillRect(whole, Qt.GlobalColor.black)
            if image := self._playback.image:
                self._paint_frame(painter, image)
            if self.notice:
                painter.fillRect(whole, _VEIL)
                box, size = whole.adjusted(14, 6, -14, -6), max(15, min(self.width() / 40, 28))
                draw_text(painter, box, self.notice, size, theme.IVORY, CENTRE, wrap=True)

    def _paint_frame(self, painter: QPainter, image: QImage) -> None:
        part = QRectF(QPointF(), QSizeF(image.size()) / self.zoom)
        spare = QSizeF(image.size()) - part.size()
        part.moveTo(spare.width() * self._about.x(), spare.height() * self._about.y())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self.fitted(image), image, part)
        if self.zoom > 1:
            text = f"{self.zoom:.0%}"
            tag = QRectF(6, 6, text_width(text, 13) + 12, 22)
            draw_box(painter, tag, 4, _VEIL)
            draw_text(painter, tag, text, 13, theme.IVORY, CENTRE)
