"""Lines over the felt that hold nothing up: the pit's message, a quiet call, and the prison."""

from typing import Final, Literal, NamedTuple

from croupier.game.bets import Chance
from croupier.locales.bet_names import bet_name
from croupier.locales.formats import format_duration
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.pit import REASONS
from croupier.screens.console.situation import Situation
from croupier.screens.painting import CENTRE

GAP: Final = 6
TITLE: Final = 190

_STYLES: Final = {
    "message": (54, theme.KEYED, theme.IVORY),
    "signal": (36, theme.RAISED, theme.IVORY),
    "prison": (40, theme.PRISON, theme.INK),
}
_REASONS: Final[dict[str, Phrase]] = {str(reason): each for reason, each in REASONS.items()}


class Strip(NamedTuple):
    kind: Literal["message", "signal", "prison"]
    title: str
    text: str


def strips(now: Situation) -> tuple[Strip, ...]:
    """A question needs the room, and leaves only the message."""
    view, say, found = now.view, now.say, []
    if message := view.message:
        found.append(Strip("message", say(Phrase("From {name}"), name=message.by), message.text))
    if now.asking:
        return tuple(found)
    if signal := view.signal:
        text = say(
            Phrase("{reason}. Not yet answered, after {lasted}."),
            reason=say(_REASONS.get(signal.reason, REASONS["other"])),
            lasted=format_duration(signal.lasted_ms + now.age_ms),
        )
        found.append(Strip("signal", say(Phrase("Quiet call")), text))
    if text := _prison(now):
        found.append(Strip("prison", say(Phrase("PRISON")), text))
    return tuple(found)


def _prison(now: Situation) -> str:
    def sums(stakes: dict[Chance, int]) -> str:
        held = ((on, cents) for on, cents in stakes.items() if cents)
        return " · ".join(f"{bet_name(on, now.language)} {now.money(cents)}" for on, cents in held)

    view = now.view
    # While betting is open, they are shown on the chances themselves.
    parts = {} if view.phase == "betting" else {Phrase("Held: {sums}."): view.prison}
    if decided := view.prison_decided:
        fates = {Phrase("Freed: {sums}."): decided.freed, Phrase("Lost: {sums}."): decided.lost}
        parts = fates | parts
    return "  ".join(now.say(each, sums=sums(of)) for each, of in parts.items() if any(of.values()))


def room_for(shown: tuple[Strip, ...]) -> int:
    return sum(_STYLES[strip.kind][0] + GAP for strip in shown)


class Strips(Panel[tuple[Strip, ...]]):
    def describe(self, shown: tuple[Strip, ...]) -> str:
        return "\n".join(f"{strip.title}: {strip.text}" for strip in shown)

    def paint(self, sketch: Sketch, shown: tuple[Strip, ...]) -> None:
        y = 0
        for kind, title, text in shown:
            height, fill, ink = _STYLES[kind]
            sketch.box((0, y, sketch.width, height), fill, 10)
            sketch.box((5, y + 5, TITLE - 15, height - 10), ink, 7)
            sketch.text((11, y, TITLE - 27, height), title, 20, fill, CENTRE, bold=True)
            box = (TITLE, y + 2, sketch.width - TITLE - 10, height - 4)
            size = min(height * 0.6, 26)
            sketch.text(box, text, size, ink, bold=kind != "signal", wrap=kind == "message")
            y += height + GAP
