"""Reading what a supervisor types. Each reader raises CroupierError with what to write instead."""

import re
from datetime import datetime, timedelta
from typing import Final

from croupier.errors import CroupierError
from croupier.game.cards import UNREAD, Card, parse_card
from croupier.screens.supervisor.language import tr
from croupier.table.commands import MAX_CENTS

_AMOUNT: Final = re.compile(
    r"""
    (?P<sign> [-+−] )? [€£$¥]? \s?
    (?P<units> [0-9]{1,15} | [0-9]{1,3} (?: \s [0-9]{3} ){1,4}
             | [0-9]{1,3} (?: , [0-9]{3} ){1,4} (?=\.) | [0-9]{1,3} (?: \. [0-9]{3} ){1,4} (?=,) )
    (?: [.,] (?P<cents> [0-9]{1,2} ) )? \s? [€£$¥]?
    """,
    re.VERBOSE,
)
_CLOCK: Final = re.compile(r"([01]?[0-9]|2[0-3])[:h]([0-5][0-9])(?::([0-5][0-9]))?")


def read_cents(text: str) -> int:
    """`1,234` is refused: it is a thousand times more in London than in Paris."""
    match = _AMOUNT.fullmatch(text.strip())
    if match is None:
        raise CroupierError(tr("Write the amount like 25, 1250.50 or -40."))
    cents = int(re.sub(r"\D", "", match["units"]) + (match["cents"] or "").ljust(2, "0"))
    if not 0 < cents <= MAX_CENTS:
        raise CroupierError(tr("That amount is nothing, or more than a balance holds."))
    return -cents if match["sign"] in ("-", "−") else cents


def read_number(text: str, what: str) -> int:
    digits = re.sub(r"[\s,#]", "", text)
    if not re.fullmatch(r"[0-9]{1,12}", digits) or not int(digits):
        raise CroupierError(tr("The {what} is a number, from 1 up.", what=what))
    return int(digits)


def read_cards(text: str) -> tuple[Card, ...]:
    words = re.findall(r"[^\s,;|/]+", text)
    if UNREAD in words:
        raise CroupierError(tr("Put the true card in place of ??, or take it out."))
    return tuple(map(_read_card, words))


def _read_card(word: str) -> Card:
    try:
        return parse_card(word)
    except ValueError:
        message = tr(
            "“{word}” is not a card: write rank then suit, as in AS, 10H or K♦.", word=word[:20]
        )
        raise CroupierError(message) from None


def read_moment(text: str, now: datetime) -> str | None:
    """A day or a time as the archive takes it. A time alone means its latest occurrence."""
    text = " ".join(text.split())
    if not text:
        return None
    if clock := _CLOCK.fullmatch(text):
        hour, minute, second = (int(part or 0) for part in clock.groups())
        at = now.replace(hour=hour, minute=minute, second=second, microsecond=0)
        return (at if at <= now else at - timedelta(days=1)).isoformat()
    try:
        at = datetime.fromisoformat(text)
    except ValueError:
        message = tr(
            "“{text}” is not a time: write 2026-03-01, 2026-03-01 21:30 or 21:30.", text=text[:30]
        )
        raise CroupierError(message) from None
    return at.isoformat() if ":" in text else at.date().isoformat()
