"""The frames: the felt and its cards, a clock and the bars.

Lengths are in the pixels of a 640×360 frame, and are scaled as they are drawn.
"""

import io
from datetime import UTC, datetime
from functools import cache
from typing import Final

import pymupdf_fonts
from PIL import Image, ImageDraw, ImageFont, ImageOps

from croupier.game.cards import SUIT_SIGNS, UNREAD, Card, is_red, rank_name
from simulators.camera.bars import COUNT, Stamp, to_bars
from simulators.camera.scene import Scene

WIDTH: Final = 640
HEIGHT: Final = 360
BARS_HEIGHT: Final = 8
HEADER_HEIGHT: Final = 30
CARD_WIDTH: Final = 66
CARD_HEIGHT: Final = 94
ROW_LEFT: Final = 96
ROW_RIGHT: Final = 612
ROW_TOPS: Final = {"NOIR": 76, "ROUGE": 206}
OVERSAMPLING: Final = 3
"""Pillow smooths the edges of letters, but not those of shapes."""

GOLD: Final = "#d8bd72"
_WORDS: Final = "figbo"
_SIGNS: Final = "symbol2"
_CLOCK: Final = "fimo"

_CORNERS: Final = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX: Final = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT: Final = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
_PIPS: Final[dict[str, list[tuple[float, float]]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": [*_CORNERS],
    "5": [*_CORNERS, (0, 0)],
    "6": [*_SIX],
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "T": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


class Painter:
    """Draws the table again only when it changes. Each frame then costs a clock and the bars."""

    def __init__(self, width: int) -> None:
        self._scale = width / WIDTH
        self.size = (width, 2 * round(self._scale * HEIGHT / 2))
        self._felt = _felt(self._scale * OVERSAMPLING).resize(self.size, Image.Resampling.LANCZOS)
        self._scene: Scene | None = None
        self._frame = self._felt

    def frame(self, scene: Scene, at_ms: int) -> Image.Image:
        if scene != self._scene:
            self._scene, self._frame = scene, self._table(scene)
        self._draw_clock(at_ms)
        self._draw_bars(Stamp(at_ms, scene.coup, len(scene.black + scene.red)))
        return self._frame

    def _table(self, scene: Scene) -> Image.Image:
        table, scale = self._felt.copy(), self._scale
        if scene.coup:
            place, font = (12 * scale, HEADER_HEIGHT / 2 * scale), _font(_CLOCK, 16 * scale)
            ImageDraw.Draw(table).text(place, f"Coup {scene.coup}", "white", font, "lm")
        for top, row in zip(ROW_TOPS.values(), (scene.black, scene.red), strict=True):
            room = ROW_RIGHT - ROW_LEFT - CARD_WIDTH
            step = min(CARD_WIDTH + 8, room / max(len(row) - 1, 1))
            for place_in_row, card in enumerate(row):
                face, left = _face(card, scale), ROW_LEFT + place_in_row * step
                table.paste(face, (round(left * scale), round(top * scale)), face)
        return table

    def _draw_clock(self, at_ms: int) -> None:
        text = f"{datetime.fromtimestamp(at_ms // 1000, UTC):%F %T}.{at_ms % 1000:03} UTC"
        right = round((WIDTH - 12) * self._scale)
        for char in reversed(text):
            figure = _figure(char, self._scale)
            right -= figure.width
            self._frame.paste(figure, (right, 0))

    def _draw_bars(self, stamp: Stamp) -> None:
        width, height = self.size
        strip = (width, round(BARS_HEIGHT * self._scale))
        bars = Image.frombytes("L", (COUNT, 1), bytes(255 * bar for bar in to_bars(stamp)))
        self._frame.paste(bars.resize(strip, Image.Resampling.NEAREST), (0, height - strip[1]))


@cache
def _font(name: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(io.BytesIO(pymupdf_fonts.myfont(name)), size)


@cache
def _figure(char: str, scale: float) -> Image.Image:
    font = _font(_CLOCK, 16 * scale)
    figure = Image.new("RGB", (round(font.getlength(char)), round(HEADER_HEIGHT * scale)))
    ImageDraw.Draw(figure).text((0, figure.height / 2), char, "white", font, "lm")
    return figure


def _felt(scale: float) -> Image.Image:
    light = ImageOps.colorize(Image.radial_gradient("L"), "#1c7a4c", "#08331f")
    felt = light.resize((round(WIDTH * scale), round(HEIGHT * scale)), Image.Resampling.BILINEAR)
    draw = ImageDraw.Draw(felt)
    draw.rectangle((0, 0, felt.width, HEADER_HEIGHT * scale), "black")
    for name, top in ROW_TOPS.items():
        box = [each * scale for each in (16, top - 11, ROW_RIGHT + 12, top + CARD_HEIGHT + 11)]
        draw.rounded_rectangle(box, 10 * scale, outline=GOLD, width=round(scale))
        x, y = 55 * scale, (top + CARD_HEIGHT / 2 - 10) * scale
        colour = "#b3202c" if name == "ROUGE" else "#15171a"
        across, down = 17 * scale, 25 * scale
        diamond = [(x - across, y), (x, y - down), (x + across, y), (x, y + down)]
        draw.polygon(diamond, colour, GOLD, round(scale))
        draw.text((x, y + 40 * scale), name, GOLD, _font(_WORDS, 14 * scale), "mm")
    title = " ".join("TRENTE ET QUARANTE")
    draw.text((felt.width / 2, 332 * scale), title, GOLD, _font(_WORDS, 13 * scale), "mm")
    return felt


@cache
def _face(card: Card, scale: float) -> Image.Image:
    """A card that was not identified lies face down."""
    unit = scale * OVERSAMPLING
    face = Image.new("RGBA", (round(CARD_WIDTH * unit), round(CARD_HEIGHT * unit)))
    draw = ImageDraw.Draw(face)
    edge = (0, 0, face.width - 1, face.height - 1)
    draw.rounded_rectangle(edge, 5 * unit, "#fbf9f2", "#6b6b66", round(unit * 0.7))
    if card == UNREAD:
        margin = 4 * unit
        back = (margin, margin, face.width - margin, face.height - margin)
        draw.rounded_rectangle(back, 3 * unit, "#27408b")
        return face.reduce(OVERSAMPLING)
    rank, sign, ink = card[0], SUIT_SIGNS[card[1]], "#c2182b" if is_red(card) else "#15171a"

    def put(text: str, font: str, size: float, x: float, y: float) -> None:
        """Centred on its ink, and placed from the middle of the card."""
        typeface = _font(font, size * unit)
        left, top, right, bottom = typeface.getmask(text).getbbox()
        dx, dy = typeface.getmask2(text)[1]
        x = face.width / 2 + x * unit - dx - (left + right) / 2
        y = face.height / 2 + y * unit - dy - (top + bottom) / 2
        draw.text((x, y), text, ink, typeface)

    for _ in range(2):
        face = face.rotate(180)
        draw = ImageDraw.Draw(face)
        put(rank_name(rank), _WORDS, 14, -23, -36)
        put(sign, _SIGNS, 11, -24, -23)
    if rank == "A":
        put(sign, _SIGNS, 42, 0, 0)
    elif rank in _PIPS:
        for x, y in _PIPS[rank]:
            put(sign, _SIGNS, 16, 10 * x, 27 * y)
    else:
        put(rank, _WORDS, 34, 0, -12)
        put(sign, _SIGNS, 26, 0, 17)
    return face.reduce(OVERSAMPLING)
