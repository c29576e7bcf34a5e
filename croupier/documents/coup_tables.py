"""The timeline and the bets on a coup's page, and what gives way when there is too much."""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace
from reportlab.lib.pagesizes import A4
from reportlab.platypus import Flowable

from croupier.documents import words
from croupier.documents.accounts import (
    OWN_BOOKS,
    Books,
    actor_name,
    actor_of,
    books_name,
    books_of,
    who,
)
from croupier.documents.coup_record import WholeRecord
from croupier.documents.paper import MARGIN, Column, Row, heading, height_of, table
from croupier.documents.unknown_names import unknown_everywhere
from croupier.documents.witness_steps import gather_readings
from croupier.locales.phrases import Phrase, Plural
from croupier.wire.queries.replies import PlayerBets, Step

WIDTH: Final = A4[0] - 2 * MARGIN
MOST_ROWS: Final = 70
"""More than a page holds in the smallest type."""


class Tables:
    """Both tables in one size of type, each cut down to a number of steps or players."""

    def __init__(self, record: WholeRecord, size: float) -> None:
        self._record, self._size, self._language = record, size, record.language
        self._formats = words.Formats(record.info, record.language)
        self.steps = gather_readings(record.steps, record.language)

    def height(self, steps: int, players: int) -> float:
        return height_of([*self.bets(players), *self.timeline(steps)], WIDTH)

    def timeline(self, most: int) -> list[Flowable]:
        language, steps = self._language, self.steps
        kept = sorted(sorted(range(len(steps)), key=lambda index: -_weight(steps[index]))[:most])
        rows = [self._step_row(steps[index]) for index in kept]
        if left_out := len(steps) - len(kept):
            remark = Plural(
                "{count} step is left out for room. The table's timeline has them all.",
                "{count} steps are left out for room. The table's timeline has them all.",
            )
            rows.append(Row([remark(language, count=left_out)], bold=True))
        time = Column(Phrase("Time")(language), 66, faint=True)
        what = Phrase("What")(language)
        if self._record.player:
            columns = [time, Column(what, WIDTH - 66)]
        else:
            actor = Column(Phrase("Who")(language), 66, faint=True)
            raw = Column(Phrase("Reader's bytes")(language), 150, faint=True)
            columns = [time, actor, Column(what, WIDTH - 282), raw]
        return [heading(Phrase("Timeline")(language), WIDTH), table(columns, rows, self._size)]

    def _step_row(self, step: Step) -> Row:
        time = self._formats.instant(step.at, self._record.summary.opened_at)
        text = words.step_text(step, self._language)
        if self._record.player:
            return Row([time, text], step.incident)
        raw = [words.raw_bytes(step.raw)] if step.raw else []
        return Row([time, actor_name(actor_of(step), self._language), text, *raw], step.incident)

    def bets(self, most: int) -> list[Flowable]:
        language, player = self._language, self._record.player
        if player:
            title = Phrase("Bets and payouts of {player}")(language, player=player)
        else:
            title = Phrase("Bets and payouts")(language)
        figures = Phrase("Staked"), Phrase("Paid"), Phrase("Net")
        columns = [
            Column(Phrase("Player")(language), 90),
            Column(Phrase("Bets")(language), WIDTH - 306),
            *(Column(figure(language), 72, figure=True) for figure in figures),
        ]
        return [heading(title, WIDTH), table(columns, self._bet_rows(most), self._size)]

    def _bet_rows(self, most: int) -> list[Row]:
        """Each casino and currency has its own rows and its own total."""
        record, language = self._record, self._language
        if record.unknown:
            # The page may be handed out, so it suggests no other player's name.
            nobody = [replace(each, near=()) for each in record.unknown]
            return [Row([unknown_everywhere([nobody], language)], bold=True)]
        if record.summary.status == "in_play":
            return [Row([Phrase("The coup is still in play.")(language)])]
        if not record.bets:
            return [Row([Phrase("No bet was placed.")(language)])]
        by_books: dict[Books, list[PlayerBets]] = {}
        for each in record.bets:
            by_books.setdefault(books_of(each), []).append(each)
        if record.player or list(by_books) == [Books()]:
            return self._rows_of_books(record.bets, most)
        rows, shown = [], list(by_books)[:most]
        share = most if most >= len(record.bets) else most // len(shown)
        for books in shown:
            rows.append(Row([books_name(books) or OWN_BOOKS(language)], bold=True))
            rows += self._rows_of_books(by_books[books], share)
        if left_out := len(by_books) - len(shown):
            remark = Plural(
                "{count} more set of books is left out for room.",
                "{count} more sets of books are left out for room.",
            )
            rows.append(Row([remark(language, count=left_out)], bold=True))
        return rows

    def _rows_of_books(self, bets: list[PlayerBets], most: int) -> list[Row]:
        """Those who queried the coup come first, then the largest stakes. The rest share a row."""
        formats, language = self._formats.of(bets[0]), self._language
        queried = {actor_of(step) for step in self.steps if step.kind == "disputed"}
        players = sorted(
            bets, key=lambda each: (who(each.player, each) not in queried, -each.staked)
        )

        def sums(some: Sequence[PlayerBets]) -> list[str]:
            staked = sum(each.staked for each in some)
            paid = sum(each.returned + each.freed for each in some)
            return [formats.money(staked), formats.money(paid), formats.gain(paid - staked)]

        rows = [Row([each.player, formats.bets(each), *sums([each])]) for each in players[:most]]
        if others := players[most:]:
            count = Plural("{count} other player", "{count} other players")
            rows.append(Row([count(language, count=len(others)), "", *sums(others)]))
        if not self._record.player:
            rows.append(Row([Phrase("In all")(language), "", *sums(players)], bold=True))
        return rows


def _weight(step: Step) -> int:
    """The lightest are the first to be left out."""
    return 4 if step.after else 3 if step.card else 1 if step.reason else 2
