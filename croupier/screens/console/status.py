"""The lamps along the bottom: the table, readers, camera, feed, publishers, wallets and sound."""

from typing import Final, NamedTuple

from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.camera import camera_in_brief
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.signs import Sign, draw_sign
from croupier.screens.console.situation import Situation
from croupier.screens.painting import text_width
from croupier.wire.views import WitnessView

USUAL_LAG: Final = 5
"""A healthy publisher is often this many events behind, for a moment."""
ROOM_FOR: Final = 5
"""More lamps than this have smaller signs, and share the width by what their words need."""
WIDEST: Final = 150

_INKS: Final = {
    "good": theme.GOOD,
    "warning": theme.WARNING,
    "bad": theme.DANGER,
    "none": theme.FAINT,
}
_SHOE: Final = Phrase("Shoe reader")
_FEED: Final = Phrase("Players’ feed")
_PUBLISHERS: Final = Phrase("Publishers")
_WALLETS: Final = Phrase("Casinos’ wallets")
_UNKNOWN: Final = Phrase("Unknown")
_ONLINE: Final = Phrase("Online")
_OFFLINE: Final = Phrase("Offline")


class Lamp(NamedTuple):
    title: str
    sign: Sign
    text: str

    @property
    def is_troubled(self) -> bool:
        return self.sign in ("warning", "bad")


def lamps(now: Situation) -> tuple[Lamp, ...]:
    say, view = now.say, now.view
    titles = [f"{now.info.title} · {now.me}", say(_SHOE), say(_FEED), say(_PUBLISHERS)]
    lag = max((each.lag for each in view.health.publishers), default=0)
    states = [_table(now), _shoe(now), _feed(now), _publishers(now, lag)]
    if view.picture:
        titles.insert(2, say(Phrase("Camera")))
        states.insert(2, camera_in_brief(view.picture))
    if view.witness:
        titles.insert(2, say(Phrase("Witness")))
        states.insert(2, _witness(view.witness))
    if view.casinos:
        titles.append(say(_WALLETS))
        states.append(_wallets(now))
    if now.trouble:
        states[1:] = [("none", _UNKNOWN)] * (len(states) - 1)
    if not now.audible:
        titles.append(say(Phrase("Loudspeaker")))
        states.append(("warning", Phrase("No sound")))
    down = sum(bool(each.fault) for each in view.casinos)
    return tuple(
        Lamp(title, sign, say(text, lag=lag, name=view.croupier, down=down, all=len(view.casinos)))
        for title, (sign, text) in zip(titles, states, strict=True)
    )


def _table(now: Situation) -> tuple[Sign, Phrase]:
    view = now.view
    if now.trouble:
        return "bad", Phrase("Cut off")
    if view.stopped:
        return "bad", Phrase("Stopped")
    if view.holds:
        return "warning", Phrase("On hold")
    if view.recovery != "none":
        return "warning", Phrase("Restored")
    if view.phase == "closed":
        return "none", Phrase("Closed")
    if view.closing:
        return "warning", Phrase("Closing")
    if now.relieving:
        return "warning", Phrase("On duty: {name}")
    return "good", Phrase("Timed") if now.timed else Phrase("Open")


def _shoe(now: Situation) -> tuple[Sign, Phrase]:
    if now.timed:
        return "good", Phrase("Virtual")
    if now.view.manual:
        return "warning", Phrase("Manual mode")
    return ("good", _ONLINE) if now.view.shoe_online else ("bad", _OFFLINE)


def _witness(witness: WitnessView) -> tuple[Sign, Phrase]:
    if witness.off:
        return "warning", Phrase("Off")
    return ("good", _ONLINE) if witness.online else ("bad", _OFFLINE)


def _feed(now: Situation) -> tuple[Sign, Phrase]:
    return ("good", _ONLINE) if now.view.gateways else ("bad", _OFFLINE)


def _publishers(now: Situation, lag: int) -> tuple[Sign, Phrase]:
    publishers = now.view.health.publishers
    if not now.view.archive_online:
        return "bad", _OFFLINE
    if not publishers:
        return "none", Phrase("None")
    if any(each.error for each in publishers):
        return "bad", Phrase("Down, {lag} behind")
    if lag > USUAL_LAG:
        return "warning", Phrase("{lag} behind")
    return "good", Phrase("{lag} behind") if lag else Phrase("Up to date")


def _wallets(now: Situation) -> tuple[Sign, Phrase]:
    """Refused payments are the supervisor's affair: the croupier can do nothing about them."""
    failing = [bool(each.fault) for each in now.view.casinos]
    if all(failing):
        return "bad", _OFFLINE
    return ("warning", Phrase("{down} of {all} offline")) if any(failing) else ("good", _ONLINE)


class Lamps(Panel[tuple[Lamp, ...]]):
    def describe(self, shown: tuple[Lamp, ...]) -> str:
        return "\n".join(f"{lamp.title}: {lamp.text}" for lamp in shown)

    def paint(self, sketch: Sketch, shown: tuple[Lamp, ...]) -> None:
        is_crowded = len(shown) > ROOM_FOR
        shares = [_width_needed(lamp) if is_crowded else 1 for lamp in shown]
        unit = (sketch.width + 8) / sum(shares)
        for index, lamp in enumerate(shown):
            x, step = unit * sum(shares[:index]), unit * shares[index]
            ink, troubled = _INKS[lamp.sign], lamp.is_troubled
            sketch.box((x, 0, step - 8, sketch.height), theme.PANEL, 10, ink if troubled else None)
            words = ink if troubled else theme.IVORY
            if is_crowded:
                draw_sign(sketch, lamp.sign, x + 6, 6, 14, ink)
                sketch.text((x + 24, 4, step - 36, 18), lamp.title, 13, theme.MUTED)
                sketch.text((x + 7, 21, step - 20, 24), lamp.text, 16, words, bold=True)
            else:
                draw_sign(sketch, lamp.sign, x + 12, sketch.height / 2 - 11, 22, ink)
                sketch.text((x + 45, 4, step - 60, 18), lamp.title, 14, theme.MUTED)
                sketch.text((x + 45, 20, step - 60, 24), lamp.text, 19, words, bold=True)


def _width_needed(lamp: Lamp) -> float:
    title, text = text_width(lamp.title, 13), text_width(lamp.text, 16, bold=True)
    return min(max(title + 36, text + 20), WIDEST)
