"""How a coup, its bets and its money are written, on the supervisor's screen and on paper."""

import copy
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Final
from zoneinfo import ZoneInfo

from croupier.documents.accounts import InBooks
from croupier.game.bets import Bet
from croupier.game.cards import Card, card_name
from croupier.locales import ENGLISH
from croupier.locales.bet_names import bet_name
from croupier.locales.formats import format_day, format_money, has_cents
from croupier.locales.phrases import Phrase
from croupier.wire.queries.replies import (
    CoupSummary,
    Grouping,
    Incident,
    PlayerBets,
    SettledBet,
    Step,
)
from croupier.wire.views import PastCoup, TableInfo

INCIDENTS: Final[dict[Incident, Phrase]] = {
    "disputed": Phrase("Queried"),
    "corrected": Phrase("Corrected"),
    "void": Phrase("Void"),
    "keyed": Phrase("Keyed card"),
    "unread_card": Phrase("Unread card"),
    "suspected_repeat": Phrase("Suspected repeat"),
    "impossible_card": Phrase("Impossible card"),
    "stray_card": Phrase("Stray card"),
    "check_cards": Phrase("Cards checked"),
    "supervisor_called": Phrase("Call or pause"),
    "noted": Phrase("Note"),
    "witness_disagrees": Phrase("Witness disagreed"),
    "judgement": Phrase("Croupier's judgement"),
    "no_picture": Phrase("No picture"),
}
GROUPINGS: Final[dict[Grouping, Phrase]] = {
    "day": Phrase("Gaming day"),
    "turn": Phrase("Croupier's turn"),
    "shoe": Phrase("Shoe"),
}
_FATES: Final = {
    "won": Phrase("{bet}: won"),
    "lost": Phrase("{bet}: lost"),
    "push": Phrase("{bet}: returned"),
    "halved": Phrase("{bet}: half lost"),
    "insured": Phrase("{bet}: saved"),
    "prison": Phrase("{bet}: to prison"),
    "void": Phrase("{bet}: returned"),
}
_RELEASES: Final = {
    "freed": Phrase("{bet}, freed in coup {coup}"),
    "forfeited": Phrase("{bet}, forfeited in coup {coup}"),
    "surrendered": Phrase("{bet}, surrendered"),
    "cleared": Phrase("{bet}, settled after a restore"),
}


class Formats:
    """Money in the table's currency, and times in its zone."""

    def __init__(self, info: TableInfo, language: str = ENGLISH) -> None:
        self.currency = self._own_currency = info.currency
        self.language = language
        self.zone = ZoneInfo(info.time_zone)

    def of(self, record: InBooks) -> "Formats":
        """The same, with money in that record's currency."""
        formats = copy.copy(self)
        formats.currency = record.currency or self._own_currency
        return formats

    def money(self, cents: int) -> str:
        return format_money(cents, self.currency, self.language, short=not has_cents(self.currency))

    def gain(self, cents: int) -> str:
        short = not has_cents(self.currency)
        return format_money(cents, self.currency, self.language, signed=True, short=short)

    def round_money(self, cents: int) -> str:
        return format_money(cents, self.currency, self.language, short=True)

    def local(self, stamp: str) -> datetime:
        return datetime.fromisoformat(stamp).astimezone(self.zone)

    def moment(self, stamp: str) -> str:
        return f"{self.local(stamp):%Y-%m-%d %H:%M:%S}"

    def minute(self, stamp: str) -> str:
        at = self.local(stamp)
        return f"{format_day(at.date(), self.language)} {at:%H:%M}"

    def instant(self, stamp: str, since: str) -> str:
        """To the millisecond on the day of `since`, and with its date on any other."""
        at = self.local(stamp)
        same_day = at.date() == self.local(since).date()
        return f"{at:%H:%M:%S.%f}"[:-3] if same_day else self.minute(stamp)

    def placed_bet(self, bet: Bet | SettledBet) -> str:
        language = self.language
        parts = bet_name(bet.on, language), bet.total, self.round_money(bet.stake)
        text = " ".join(str(part) for part in parts if part)
        if bet.insured:
            text = Phrase("{bet} insured")(language, bet=text)
        elif bet.prison:
            text = Phrase("{bet} with prison")(language, bet=text)
        return text

    def bet(self, bet: SettledBet) -> str:
        language = self.language
        text = _FATES[bet.fate](language, bet=self.placed_bet(bet))
        if bet.release is None or bet.release.fate == "waiting":
            return text
        return _RELEASES[bet.release.fate](language, bet=text, coup=bet.release.coup)

    def bets(self, player: PlayerBets) -> str:
        prison = (
            (Phrase("{money} freed from prison"), player.freed),
            (Phrase("{money} forfeited in prison"), player.forfeited),
        )
        decided = [say(self.language, money=self.round_money(c)) for say, c in prison if c]
        return " · ".join([*map(self.bet, player.bets), *decided])


def card_names(cards: Iterable[Card]) -> str:
    return " ".join(map(card_name, cards))


def result(coup: PastCoup | CoupSummary, language: str) -> str:
    if coup.status == "void":
        return Phrase("Void")(language)
    if coup.winner is None:
        return Phrase("In play")(language)
    totals = f"{coup.black_total}–{coup.red_total}"
    if coup.winner == "tie" or coup.colour is None:
        return f"{totals} {bet_name('apres', language)}"
    return f"{totals} {bet_name(coup.winner, language)}, {bet_name(coup.colour, language)}"


def standing(coup: CoupSummary, language: str) -> str:
    if coup.status == "in_play":
        return Phrase("In play")(language)
    if coup.status == "void":
        first, revised = Phrase("Void"), Phrase("Void, revision {revision}")
    else:
        first, revised = Phrase("Confirmed"), Phrase("Corrected, revision {revision}")
    return (first if coup.revision == 1 else revised)(language, revision=coup.revision)


def incident_counts(counts: Mapping[Incident, int], language: str) -> str:
    named = ((name(language), counts.get(kind)) for kind, name in INCIDENTS.items())
    return ", ".join(f"{name} {n}".replace(" ", "\u00a0") for name, n in named if n)


def raw_bytes(hexadecimal: str) -> str:
    return bytes.fromhex(hexadecimal).hex(" ")


def step_text(step: Step, language: str) -> str:
    lines = [step.text]
    if step.before is not None and step.after is not None:
        lines.append(Phrase("Before: {rows}")(language, rows=rows(step.before, language)))
        lines.append(Phrase("After: {rows}")(language, rows=rows(step.after, language)))
    if step.reason:
        lines.append(Phrase("“{text}”")(language, text=step.reason))
    return "\n".join(lines)


def rows(coup: PastCoup, language: str) -> str:
    if not coup.black:
        return (Phrase("void") if coup.status == "void" else Phrase("no cards"))(language)
    rows = " / ".join(card_names(row) for row in (coup.black, coup.red) if row)
    return f"{rows} ({result(coup, language)})" if coup.winner else rows
