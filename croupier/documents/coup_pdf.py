"""A coup's record on one A4 page. Lengths are in points."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Final

from reportlab.lib.colors import Color, HexColor, white
from reportlab.lib.pagesizes import A4
from reportlab.platypus import Flowable, HRFlowable, KeepInFrame, Spacer

from croupier.documents import words
from croupier.documents.coup_record import WholeRecord
from croupier.documents.coup_tables import MOST_ROWS, WIDTH, Tables
from croupier.documents.lettering import INK, face, face_for, paragraph, style
from croupier.documents.paper import (
    FOOT,
    MARGIN,
    RULE,
    Column,
    Row,
    heading,
    height_of,
    table,
    write_pages,
)
from croupier.game.cards import SUIT_SIGNS, Card, is_red, rank_name
from croupier.locales.phrases import Phrase, Plural

_HEIGHT: Final = A4[1] - 2 * MARGIN - FOOT
_SIZES: Final = (8.8, 7.6, 6.4)
"""Of the tables' type, to try in turn."""
_LEAST_PLAYERS: Final = 6
_SIDE: Final = 44
_RED: Final = HexColor("#b3202c")


def write_pdf(record: WholeRecord, path: Path) -> None:
    top = [*_head(record), *_rows(record), *_amounts(record), *_clip(record)]
    story = [*top, *_fitted_tables(record, _HEIGHT - height_of(top, WIDTH))]
    title = Phrase("Coup {coup} at {table}")(
        record.language, coup=record.summary.coup, table=record.info.title
    )
    # Should the least that is kept still be too much, the page shrinks rather than spill over.
    page = KeepInFrame(WIDTH, _HEIGHT, story, mode="shrink")
    write_pages(path, title, A4, [page], _foot(record))


def _head(record: WholeRecord) -> list[Flowable]:
    coup, language = record.summary, record.language
    halves = [Column("", WIDTH * 0.45), Column("", WIDTH * 0.55, figure=True)]
    about = Phrase("Trente et Quarante · record of a coup")(language)
    number = Phrase("Coup {coup}")(language, coup=coup.coup)
    croupiers = ", ".join([*coup.relieved, coup.croupier or Phrase("Virtual shoe")(language)])
    facts = (
        (Phrase("Table"), record.info.title, 0.17),
        (Phrase("Betting opened"), words.Formats(record.info).moment(coup.opened_at), 0.23),
        (Phrase("Shoe"), str(coup.shoe), 0.09),
        (Phrase("Croupier"), croupiers, 0.19),
        (Phrase("The call"), coup.call or "–", 0.32),
    )
    columns = [Column(title(language), WIDTH * share) for title, _, share in facts]
    faint = [half._replace(faint=True) for half in halves]
    return [
        table(faint, [Row([about, words.standing(coup, language)])], 9.5),
        table(halves, [Row([number, words.result(coup, language)], bold=True)], 19),
        HRFlowable(width="100%", color=INK, thickness=0.6, spaceBefore=2, spaceAfter=5),
        table(columns, [Row([value for _, value, _ in facts], bold=True)], 9.5),
        Spacer(0, 8),
    ]


def _rows(record: WholeRecord) -> list[Flowable]:
    coup, language = record.summary, record.language
    if coup.status == "void":
        void = Phrase("This coup is void. Every stake and premium was returned.")
        return [paragraph(void(language), style(12), WIDTH)]
    return [
        _CardRow(Phrase("BLACK")(language), coup.black, coup.black_total, INK),
        Spacer(0, 5),
        _CardRow(Phrase("RED")(language), coup.red, coup.red_total, _RED),
    ]


class _CardRow(Flowable):
    def __init__(self, name: str, cards: Sequence[Card], total: int, fill: Color) -> None:
        super().__init__()
        self._name, self._cards, self._total, self._fill = name, cards, total, fill
        self.width, self.height = WIDTH, _SIDE

    def draw(self) -> None:
        self.canv.setFillColor(self._fill)
        self.canv.roundRect(0, 0, _SIDE, _SIDE, 3, stroke=0, fill=1)
        self._centre(self._name, _SIDE / 2, 32, 8, white)
        self._centre(str(self._total), _SIDE / 2, 8, 22, white)
        step = min(35, (WIDTH - _SIDE - 8) / max(len(self._cards), 1))
        width = step * 0.9
        self.canv.setStrokeColor(RULE)
        for index, card in enumerate(self._cards):
            left = _SIDE + 8 + index * step
            self.canv.roundRect(left, 0, width, _SIDE, 3)
            rank, suit = rank_name(card[0]), SUIT_SIGNS.get(card[1], card[1])
            ink = _RED if is_red(card) else INK
            self._centre(rank, left + width / 2, 25, min(16, width * 0.7), ink)
            self._centre(suit, left + width / 2, 6, min(22, width * 1.2), ink)

    def _centre(self, text: str, x: float, y: float, size: float, ink: Color) -> None:
        bold = face(bold=True)
        self.canv.setFont(face_for(text[0], bold) or bold, size)
        self.canv.setFillColor(ink)
        self.canv.drawCentredString(x, y, text)


def _amounts(record: WholeRecord) -> list[Flowable]:
    """For one player, what the coup's revisions did to their payment."""
    bets, language = record.bets[0] if record.player and record.bets else None, record.language
    if bets is None or bets.first_paid is None:
        return []
    formats, due = words.Formats(record.info, language).of(bets), bets.returned + bets.freed
    difference = due - bets.first_paid
    amounts = {
        Phrase("First paid"): formats.money(bets.first_paid),
        Phrase("Due as the coup now stands"): formats.money(due),
        Phrase("Difference"): formats.gain(difference),
    }
    columns = [Column(title(language), WIDTH / 3) for title in amounts]
    parts = [
        heading(Phrase("What the correction changed")(language), WIDTH),
        table(columns, [Row(list(amounts.values()), bold=True)], 14),
    ]
    if bets.corrected != difference:
        whole = Phrase(
            "With stakes in prison, which other coups decide, its correction came to {money}."
        )
        parts.append(
            paragraph(whole(language, money=formats.gain(bets.corrected)), style(9), WIDTH)
        )
    return parts


def _clip(record: WholeRecord) -> list[Flowable]:
    if (clip := record.clip) is None:
        return []
    language, moment = record.language, words.Formats(record.info).moment
    lines = [Phrase("A clip is kept. Its SHA-256 is {hash}.")(language, hash=clip.sha256)]
    if clip.gaps:
        gaps = Plural(
            "The recording has {count} gap, of {seconds} s, from {moment}.",
            "The recording has {count} gaps, of {seconds} s in all, the first from {moment}.",
        )
        seconds, first = ceil(sum(gap.seconds for gap in clip.gaps)), moment(clip.gaps[0].since)
        lines.append(gaps(language, count=len(clip.gaps), seconds=seconds, moment=first))
    return [Spacer(0, 6), *(paragraph(line, style(8.5), WIDTH) for line in lines)]


def _fitted_tables(record: WholeRecord, room: float) -> list[Flowable]:
    """The largest type in which everything fits, or else the smallest with as much as does."""
    # A crowd will not fit in any size, so it is no reason to shrink the type.
    players = len(record.bets) if len(record.bets) < MOST_ROWS // 4 else _LEAST_PLAYERS
    for size in _SIZES:
        tables = Tables(record, size)
        steps = len(tables.steps)
        if steps <= MOST_ROWS and tables.height(steps, players) <= room:
            break
    else:
        steps = _most(steps, partial(tables.height, players=_LEAST_PLAYERS), room)
    players = _most(len(record.bets), partial(tables.height, steps), room)
    return [*tables.bets(players), *tables.timeline(steps)]


def _most(there_are: int, height: Callable[[int], float], room: float) -> int:
    """How many fit, and at least one."""
    if there_are <= MOST_ROWS and height(max(there_are, 1)) <= room:
        return max(there_are, 1)
    return max(bisect_right(range(1, min(there_are, MOST_ROWS) + 1), room, key=height), 1)


def _foot(record: WholeRecord) -> str:
    info, language = record.info, record.language
    at = words.Formats(info).moment(record.made_at)
    if record.player:
        saved = Phrase("Saved on {moment}.")(language, moment=at)
    else:
        saved = Phrase("Saved by {name} on {moment}.")(language, name=record.made_by, moment=at)
    last = max((step.position for step in record.steps), default=0)
    source = Phrase("Journal of {table}, up to entry {entry}. Times are {zone}.")
    return f"{saved} {source(language, table=info.id, entry=last, zone=info.time_zone)}"
