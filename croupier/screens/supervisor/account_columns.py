"""The columns of a player's betting list and statement."""

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias, TypeVar

from croupier.locales.bet_names import bet_name
from croupier.locales.phrases import Phrase
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.listing import Column, Filler, IfAny, muted
from croupier.wire.queries.replies import BettingPage, InPlay, Moved, Played, StatementLine

Entry: TypeAlias = InPlay | Played | Moved
_T = TypeVar("_T")

_MOVEMENTS: Final = {
    "stake": Phrase("Stake"),
    "slip_replaced": Phrase("Slip replaced"),
    "payout": Phrase("Payout"),
    "freed": Phrase("Freed from prison"),
    "correction": Phrase("Correction"),
    "transfer": Phrase("Transfer"),
    "surrendered": Phrase("Surrendered in prison"),
    "cash_out": Phrase("Cash-out"),
    "adjustment": Phrase("Adjustment"),
    "write_off": Phrase("Write-off"),
}
_QUERIES: Final = {
    "open": Phrase("queried"),
    "upheld": Phrase("query upheld"),
    "rejected": Phrase("query rejected"),
}
_PRISONERS: Final = {
    "freed": Phrase("{bet} from coup {coup}, freed from prison"),
    "forfeited": Phrase("{bet} from coup {coup}, forfeited in prison"),
}


def entries_of(page: BettingPage) -> tuple[Entry, ...]:
    return (page.in_play, *page.entries) if page.in_play else page.entries


def coup_of(record: Entry | StatementLine) -> int | None:
    return record.coup.coup if isinstance(record, Played) else record.coup


class AccountColumns:
    def __init__(self, formats: Callable[[], words.Formats]) -> None:
        """`formats` gives those of the account on show, whose currency may not be the table's."""
        self._formats = formats

    def of_betting_list(self) -> list[Column[Entry]]:
        return [
            Column(tr("Time"), lambda entry: self._formats().minute(entry.at), muted),
            Column(tr("Coup"), lambda entry: str(coup_of(entry) or "")),
            Filler(tr("What"), self._described),
            self._change(lambda entry: entry.change),
            self._balance(lambda entry: entry.balance_after),
        ]

    def of_statement(self) -> list[Column[StatementLine]]:
        return [
            Column(tr("Time"), lambda line: self._formats().moment(line.at), muted),
            Column(tr("Coup"), lambda line: str(line.coup or "")),
            Column(tr("What"), lambda line: _named(line.reason)),
            Filler(tr("Reference"), lambda line: line.id or "", muted),
            self._change(lambda line: line.cents),
            self._balance(lambda line: line.balance),
        ]

    def _change(self, cents: Callable[[_T], int]) -> Column[_T]:
        return Column(
            tr("Change"),
            lambda record: self._formats().gain(cents(record)),
            lambda record: w.gain_colour(cents(record)),
            True,
        )

    def _balance(self, cents: Callable[[_T], int | None]) -> Column[_T]:
        def text(record: _T) -> str:
            balance = cents(record)
            return "" if balance is None else self._formats().money(balance)

        return IfAny(tr("Balance"), text, figure=True)

    def _described(self, entry: Entry) -> str:
        return "\n".join(filter(None, (" · ".join(_title(entry)), *self._details(entry))))

    def _details(self, entry: Entry) -> Iterator[str]:
        formats = self._formats()
        match entry:
            case InPlay():
                yield from map(formats.placed_bet, entry.bets)
            case Played():
                yield from map(formats.bet, entry.bets)
                for each in entry.prisoners:
                    bet = f"{bet_name(each.on, language())} {formats.round_money(each.stake)}"
                    yield _PRISONERS[each.fate](language(), bet=bet, coup=each.coup)
                if entry.corrected:
                    difference = formats.gain(entry.corrected)
                    yield tr("{money} is listed apart, as a correction", money=difference)
            case Moved():
                yield entry.reason or entry.id or ""
                if entry.cents and entry.surrendered:
                    half = formats.money(entry.surrendered)
                    yield tr("{money} more was paid out of prison", money=half)


def _title(entry: Entry) -> Iterator[str]:
    if isinstance(entry, Moved):
        yield _named(entry.kind)
        return
    yield words.result(entry.coup) if isinstance(entry, Played) else tr("In play")
    if entry.queries:
        yield _QUERIES[entry.queries[-1].state](language())


def _named(kind: str) -> str:
    return _MOVEMENTS[kind](language()) if kind in _MOVEMENTS else kind
