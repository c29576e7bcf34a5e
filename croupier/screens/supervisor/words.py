"""How the screen and the PDF name things."""

import copy
from collections.abc import Iterable
from datetime import datetime
from typing import Final
from zoneinfo import ZoneInfo

from croupier.game.cards import UNREAD, Card
from croupier.locales import ENGLISH
from croupier.screens.bet_names import bet_name
from croupier.screens.cards import card_name
from croupier.screens.formats import format_count, format_day, format_money, has_cents
from croupier.screens.supervisor.accounts import InBooks
from croupier.table.state import Act, Judgement
from croupier.wire.queries.replies import CoupSummary, Incident, PlayerBets, SettledBet, Step, Topic
from croupier.wire.views import PastCoup, TableInfo

INCIDENTS: Final[dict[Incident, str]] = {
    "disputed": "Queried",
    "corrected": "Corrected",
    "void": "Void",
    "keyed": "Keyed card",
    "unread_card": "Unread card",
    "suspected_repeat": "Suspected repeat",
    "impossible_card": "Impossible card",
    "stray_card": "Stray card",
    "check_cards": "Cards checked",
    "supervisor_called": "Call or pause",
    "noted": "Note",
    "witness_disagrees": "Witness disagreed",
    "judgement": "Croupier's judgement",
}
TOPICS: Final[dict[Topic, str]] = {
    "sign_in": "Sign-ins",
    "staff": "Staff",
    "settings": "Settings",
    "table": "Table",
    "reader": "Reader",
    "shoe": "Shoes",
    "correction": "Corrections",
    "account": "Accounts",
    "alarm": "Alarms",
    "casino": "Casinos",
}
_ACTS: Final[dict[Act, str]] = {
    "keyed": "keyed in {card} as card {place}",
    "undo": "took back {card}, card {place}",
    "rescanned": "moved {card} to be card {place}",
    "count_repeat": "counted a second {card} as card {place}",
    "dismiss": "dismissed {card}, card {place}",
    "checked": "overruled the witness",
    "corrected": "corrected the cards",
}
_FATES: Final = {
    "won": "won",
    "lost": "lost",
    "push": "returned",
    "halved": "half lost",
    "insured": "saved",
    "prison": "to prison",
    "void": "returned",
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

    def bet(self, bet: SettledBet) -> str:
        name = f"{bet_name(bet.on)} {bet.total}" if bet.total else bet_name(bet.on)
        terms = " insured" if bet.insured else " with prison" if bet.prison else ""
        fate = _FATES[bet.fate]
        if bet.release is not None and bet.release.fate != "waiting":
            where = f" in coup {bet.release.coup}" if bet.release.coup else ""
            fate += f", {bet.release.fate}{where}"
        return f"{name} {self.round_money(bet.stake)}{terms}: {fate}"

    def bets(self, player: PlayerBets) -> str:
        parts = [self.bet(bet) for bet in player.bets]
        if player.freed:
            parts.append(f"{self.round_money(player.freed)} freed from prison")
        if player.forfeited:
            parts.append(f"{self.round_money(player.forfeited)} forfeited in prison")
        return " · ".join(parts)


def count(number: int, noun: str) -> str:
    return f"{format_count(number)} {noun}{'' if number == 1 else 's'}"


def lapse(seconds: int) -> str:
    if seconds < 120:
        return f"{seconds} s"
    return f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"


def card_names(cards: Iterable[Card]) -> str:
    return " ".join(map(card_name, cards))


def result(coup: PastCoup | CoupSummary) -> str:
    if coup.status == "void":
        return "Void"
    if coup.winner is None:
        return "In play"
    totals = f"{coup.black_total}–{coup.red_total}"
    if coup.winner == "tie" or coup.colour is None:
        return f"{totals} Après"
    return f"{totals} {bet_name(coup.winner)}, {bet_name(coup.colour)}"


def judgement(made: Judgement) -> str:
    card = "an unread card" if made.card == UNREAD else made.card and card_name(made.card)
    return f"{made.by} {_ACTS[made.act].format(card=card, place=made.place)}."


def standing(coup: CoupSummary) -> str:
    if coup.status == "in_play":
        return "In play"
    if coup.revision == 1:
        return coup.status.title()
    return f"{'Void' if coup.status == 'void' else 'Corrected'}, revision {coup.revision}"


def incidents(kinds: Iterable[Incident]) -> str:
    present = set(kinds)
    return ", ".join(name for kind, name in INCIDENTS.items() if kind in present)


def raw_bytes(hexadecimal: str) -> str:
    return bytes.fromhex(hexadecimal).hex(" ")


def step_text(step: Step) -> str:
    lines = [step.text]
    if step.before is not None and step.after is not None:
        lines += [f"Before: {rows(step.before)}", f"After: {rows(step.after)}"]
    if step.reason:
        lines.append(f"“{step.reason}”")
    return "\n".join(lines)


def rows(coup: PastCoup) -> str:
    if not coup.black:
        return "void" if coup.status == "void" else "no cards"
    rows = " / ".join(card_names(row) for row in (coup.black, coup.red) if row)
    return f"{rows} ({result(coup)})" if coup.winner else rows
