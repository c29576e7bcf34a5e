"""What goes on a coup's page, line by line, and what gives way when there is too much."""

from collections.abc import Callable, Sequence
from itertools import groupby, zip_longest
from typing import Final, NamedTuple, TypeAlias

from croupier.screens.supervisor import words
from croupier.screens.supervisor.accounts import (
    OWN_BOOKS,
    Books,
    actor_of,
    books_name,
    books_of,
    who,
)
from croupier.screens.supervisor.coup_record import WholeRecord
from croupier.screens.supervisor.witness_steps import gather_readings
from croupier.wire.queries.replies import PlayerBets, Step


class Cell(NamedTuple):
    text: str
    start: float
    end: float
    """Both as fractions of the page's width."""
    figure: bool = False
    faint: bool = False


class Line(NamedTuple):
    cells: tuple[Cell, ...]
    bold: bool = False


Wrap: TypeAlias = Callable[[str, float], list[str]]
"""Breaks a text into lines of at most a fraction of the page's width."""

_STEP_COLUMNS: Final = ((0, 0.135), (0.135, 0.26), (0.26, 0.69), (0.7, 1))
_BET_COLUMNS: Final = ((0, 0.17), (0.17, 0.61), (0.62, 0.74), (0.75, 0.87), (0.88, 1))
_CARDS_ABREAST: Final = 2
_MOST_PACKED_BYTES: Final = 10
_LEAST_OF_BOOKS: Final = 3
"""Lines: a heading, the players and a total."""


def _step_line(*texts: str, bold: bool = False) -> Line:
    spans = enumerate(zip(texts, _STEP_COLUMNS, strict=True))
    return Line(tuple(Cell(text, *span, faint=n != 2) for n, (text, span) in spans), bold)


def _bet_line(*texts: str, bold: bool = False) -> Line:
    spans = enumerate(zip(texts, _BET_COLUMNS, strict=True))
    return Line(tuple(Cell(text, *span, figure=n > 1) for n, (text, span) in spans), bold)


STEP_TITLES: Final = _step_line("Time", "Who", "What", "Reader's bytes")
BET_TITLES: Final = _bet_line("Player", "Bets", "Staked", "Paid", "Net")


def _remark(text: str) -> Line:
    return Line((Cell(text, 0, 1),), bold=True)


class _Block(NamedTuple):
    lines: list[Line]
    steps: int
    weight: int
    """The lightest are the first to be left out."""


def timeline_lines(
    record: WholeRecord, wrap: Wrap, *, packed: bool, room: int | None
) -> list[Line]:
    """`packed` sets plain cards side by side. Steps that find no `room` are counted instead."""
    blocks: list[_Block] = []
    for is_card, run in groupby(gather_readings(record.steps), _is_plain_card):
        steps = list(run)
        if is_card and packed:
            blocks += _packed_cards(record, steps)
        else:
            blocks += [_block(record, step, wrap) for step in steps]
    if room is None or sum(len(block.lines) for block in blocks) <= room:
        return [line for block in blocks for line in block.lines]
    kept, spare = set(), room - 1
    for index in sorted(range(len(blocks)), key=lambda index: -blocks[index].weight):
        if len(blocks[index].lines) <= spare:
            kept.add(index)
            spare -= len(blocks[index].lines)
    left_out = sum(block.steps for index, block in enumerate(blocks) if index not in kept)
    remark = (
        f"{words.count(left_out, 'step')} left out for room. The table's timeline has them all."
    )
    return [line for index in sorted(kept) for line in blocks[index].lines] + [_remark(remark)]


def _is_plain_card(step: Step) -> bool:
    short = len(step.raw) <= 2 * _MOST_PACKED_BYTES
    return step.kind == "card_read" and short and not step.incident


def _block(record: WholeRecord, step: Step, wrap: Wrap) -> _Block:
    time = words.Formats(record.info).instant(step.at, record.summary.opened_at)
    start, end = _STEP_COLUMNS[2][0], _STEP_COLUMNS[2][1] if step.raw else 1
    texts = wrap(words.step_text(step), end - start)
    raws = wrap(words.raw_bytes(step.raw), 1 - _STEP_COLUMNS[3][0])
    lines = []
    names = [step.actor, books_name(step)] if step.casino else [step.actor]
    for at, name, text, raw in zip_longest([time], names, texts, raws, fillvalue=""):
        cells = _step_line(at, name, "", raw).cells
        bold = step.incident and bool(at)
        lines.append(Line((*cells[:2], Cell(text, start, end), cells[3]), bold))
    weight = 4 if step.after else 3 if step.card else 1 if step.reason else 2
    return _Block(lines, 1, weight)


def _packed_cards(record: WholeRecord, steps: Sequence[Step]) -> list[_Block]:
    formats, share = words.Formats(record.info), 1 / _CARDS_ABREAST
    blocks = []
    for first in range(0, len(steps), _CARDS_ABREAST):
        abreast = steps[first : first + _CARDS_ABREAST]
        cells: list[Cell] = []
        for place, step in enumerate(abreast):
            left = place * share
            cells += [
                Cell(
                    formats.instant(step.at, record.summary.opened_at),
                    left,
                    left + 0.12,
                    faint=True,
                ),
                Cell(f"{words.card_names([step.card or ''])} read", left + 0.12, left + 0.22),
                Cell(words.raw_bytes(step.raw), left + 0.22, left + share, faint=True),
            ]
        blocks.append(_Block([Line(tuple(cells))], len(abreast), 3))
    return blocks


def bet_lines(record: WholeRecord, wrap: Wrap, room: int) -> list[Line]:
    """Each casino and currency has its own lines and its own total."""
    if not record.bets:
        in_play = record.summary.status == "in_play"
        return [_remark("The coup is still in play." if in_play else "No bet was placed.")]
    by_books: dict[Books, list[PlayerBets]] = {}
    for each in record.bets:
        by_books.setdefault(books_of(each), []).append(each)
    if list(by_books) == [Books()]:
        return _lines_of_books(record, record.bets, wrap, room)

    def headed(books: Books, room: int) -> list[Line]:
        heading = _remark(f"At {books_name(books)}" if books.casino else OWN_BOOKS)
        lines = _lines_of_books(record, by_books[books], wrap, room - 1)
        return [heading, *(line._replace(bold=False) for line in lines)]

    if len(whole := [line for books in by_books for line in headed(books, room)]) <= room:
        return whole
    lines: list[Line] = []
    for number, books in enumerate(by_books):
        left, spare = len(by_books) - number, room - len(lines)
        if spare < _LEAST_OF_BOOKS + (left > 1):
            return [*lines, _remark(f"{words.count(left, 'more set')} of books left out for room.")]
        lines += headed(books, max(spare // left, _LEAST_OF_BOOKS))
    return lines


def _lines_of_books(
    record: WholeRecord, bets: list[PlayerBets], wrap: Wrap, room: int
) -> list[Line]:
    """Those who queried the coup come first, then the largest stakes. The rest share a line."""
    formats = words.Formats(record.info).of(bets[0])
    queried = {actor_of(step) for step in record.steps if step.kind == "disputed"}
    players = sorted(bets, key=lambda each: (who(each.player, each) not in queried, -each.staked))

    def sums(first: int, last: int | None = None) -> tuple[str, str, str]:
        staked = sum(each.staked for each in players[first:last])
        paid = sum(each.returned + each.freed for each in players[first:last])
        return formats.money(staked), formats.money(paid), formats.gain(paid - staked)

    lines: list[Line] = []
    for number, each in enumerate(players):
        texts = wrap(formats.bets(each), _BET_COLUMNS[1][1] - _BET_COLUMNS[1][0])
        others = len(players) - number
        if len(lines) + len(texts) + (2 if others > 1 else 1) > room:
            lines.append(
                _bet_line(
                    words.count(others, "other player" if number else "player"), "", *sums(number)
                )
            )
            break
        lines.append(_bet_line(each.player, texts[0], *sums(number, number + 1)))
        lines += [_bet_line("", text, "", "", "") for text in texts[1:]]
    return [*lines, _bet_line("In all", "", *sums(0), bold=True)]
