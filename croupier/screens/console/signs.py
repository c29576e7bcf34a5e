"""A tick, a warning triangle, a cross and an hourglass, so that colour is never the only signal."""

from typing import Final, Literal, TypeAlias

from PySide6.QtGui import QColor

from croupier.screens.console.panel import Sketch

Sign: TypeAlias = Literal["good", "warning", "bad", "wait", "none"]

_STROKES: Final[dict[Sign, list[list[tuple[float, float]]]]] = {
    "good": [[(0.12, 0.55), (0.4, 0.82), (0.9, 0.2)]],
    "warning": [
        [(0.5, 0.04), (1, 0.92), (0, 0.92), (0.5, 0.04)],
        [(0.5, 0.38), (0.5, 0.59)],
        [(0.5, 0.755), (0.5, 0.76)],
    ],
    "bad": [[(0.16, 0.16), (0.84, 0.84)], [(0.84, 0.16), (0.16, 0.84)]],
    "wait": [[(0.18, 0.04), (0.82, 0.04), (0.18, 0.92), (0.82, 0.92), (0.18, 0.04)]],
    "none": [[(0.2, 0.5), (0.8, 0.5)]],
}


def draw_sign(sketch: Sketch, sign: Sign, x: float, y: float, size: float, ink: QColor) -> None:
    width = size * (0.1 if sign in ("warning", "wait") else 0.16)
    for stroke in _STROKES[sign]:
        sketch.stroke(ink, width, *((x + right * size, y + down * size) for right, down in stroke))
