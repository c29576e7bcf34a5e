"""A table in a folder, with an archive to ask; and a night of play with every kind of incident."""

import json
import random
import sqlite3
from contextlib import closing

import msgspec

from croupier.archive.archive import Archive
from croupier.folder import Folder
from croupier.game.bets import Bet
from croupier.game.cards import DECK, DECKS
from croupier.game.coup import lay_out
from croupier.table.commands import Actor
from croupier.wire.queries import MAX_ANSWER_BYTES, read_query
from tests import harness
from tests.harness import SUPERVISOR, Table

PLAYERS = ("ada", "ben", "cleo")
WATCHER = Actor("", "player")
COUPS = (
    harness.REFAIT,
    harness.REFAIT,
    harness.TIE_35,
    harness.RED_COULEUR,
    harness.RED_INVERSE,
    harness.BLACK_COULEUR,
    harness.BLACK_INVERSE,
)


def player(name):
    return Actor(name, "player")


class ArchivedTable(Table):
    def __init__(self, path, **settings):
        path.mkdir(exist_ok=True)
        self.folder = Folder(path)
        lines = [f"table.{key} = {json.dumps(value)}\n" for key, value in settings.items()]
        self.folder.settings.write_text("".join(lines))
        super().__init__(self.folder.journal, **settings)
        self.journal.database.execute("PRAGMA synchronous = OFF")
        self.archive = None
        self.reopen()

    def close(self):
        self.archive.close()
        super().close()

    def reopen(self, *, afresh=False):
        if self.archive:
            self.archive.close()
        if afresh:
            self.folder.archive.unlink()
        self.archive = Archive(self.folder, self.settings, clock=lambda: self.now / 1000)

    def catch_up(self):
        while self.archive.catch_up():
            pass

    def ask(self, name, actor=SUPERVISOR, **fields):
        self.catch_up()
        query = json.dumps({"ask": name, **fields}).encode()
        answer = self.archive.reply_to(query, actor)
        assert len(answer) < MAX_ANSWER_BYTES
        return msgspec.json.decode(answer, type=read_query(query, actor).reply)

    def every(self, name, items, actor=SUPERVISOR, **fields):
        """The items of all the pages."""
        found, cursor = [], None
        while True:
            page = self.ask(name, actor, cursor=cursor, **fields)
            found += getattr(page, items)
            if (cursor := page.next) is None:
                return found

    def alarms(self, kind=None):
        return [each for each in self.every("alarms", "alarms") if kind in (None, each.kind)]

    def found(self, **conditions):
        return [each.coup for each in self.every("search", "coups", **conditions)]

    def edit_archive(self, sql):
        with closing(sqlite3.connect(self.folder.archive)) as database, database:
            assert database.execute(sql).rowcount

    def deal_shoe(self, cards, before_coup=lambda left: None):
        """Deal these cards down to the cut, and start another shoe."""
        while self.state.shoe_in_use:
            coup = lay_out(cards).cards
            before_coup(cards)
            self.deal(" ".join(coup), fresh=False)
            cards = cards[len(coup) :]
        self.do("new-shoe")


def shuffled_shoe(chance):
    return chance.sample(DECK * DECKS, len(DECK) * DECKS)


def play_night(table, seed, coups=40, between=lambda: None):
    """Refaits, prison, voids, corrections and cash-outs are all common."""
    chance = random.Random(seed)
    for number in range(coups):
        table.now += chance.choice([40_000, 40_000, 9 * 3_600_000])
        table.do("open")
        for name in chance.choices(PLAYERS, k=4):
            table.bet(name, *random_slip(chance))
        between()
        if chance.random() < 0.1:
            table.do("cancel")
        else:
            table.deal(chance.choice(COUPS))
        between()
        coup, name = chance.randint(max(1, number - 3), number + 1), chance.choice(PLAYERS)
        match chance.randrange(8):
            case 0:
                table.attempt("void", coup=coup, reason="video")
            case 1 | 2:
                cards = chance.choice(COUPS).split()
                table.attempt("correct", coup=coup, cards=cards, reason="video")
            case 3:
                table.attempt("cash-out", id=f"out{number}", player=name)
                if chance.random() < 0.7:
                    table.fund(name)
            case 4:
                table.attempt("adjust", id=f"a{number}", player=name, cents=-3_33, reason="fee")
            case 5:
                table.attempt("dispute", by=player(name), coup=coup, text="why?")


def random_slip(chance):
    if chance.random() < 0.1:
        return []
    sides = chance.sample(["red", "black", "couleur", "inverse"], chance.randint(1, 2))
    terms = [{}, {"insured": True}, {"prison": True}, {"prison": True}]
    bets = [Bet(on, chance.randint(10, 15) * 100, **chance.choice(terms)) for on in sides]
    extras = [Bet("apres", 2_00), Bet("exact", 3_00, total=31)]
    return bets + [bet for bet in extras if chance.random() < 0.2]
