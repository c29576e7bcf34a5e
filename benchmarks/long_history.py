"""A table with a long past, dealt once through the real core and kept in the temporary folder.

A coup takes 40 s of a simulated clock. Three croupiers take turns. `ada` bets on every coup,
`ben` on half and `cleo` on one in fifty; `dan` only on the first. About one coup in a hundred has
an incident: a failed read, a stray, a void, or a correction of a recent coup.
"""

import fcntl
import random
import shutil
import sqlite3
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Final

from croupier.admin.new_table import make_table
from croupier.archive.archive import Archive
from croupier.auth.roster import Roster
from croupier.errors import RefusedError
from croupier.folder import Folder
from croupier.game.bets import Bet, Chance
from croupier.game.cards import Card
from croupier.game.coup import lay_out
from croupier.journal.schema import FORMAT
from croupier.journal.writer import Journal
from croupier.server.core import Core, GivenCommand, Inputs
from croupier.server.shuffle import shuffled
from croupier.settings import load_settings
from croupier.table import commands as cmd
from croupier.table import system
from croupier.table.commands import Actor, PlaceSlip
from drivers.reading import Reading

PIN: Final = "123456"
SUPERVISOR: Final = Actor("simon", "supervisor")
CROUPIERS: Final = tuple(Actor(name, "croupier") for name in ("claire", "colin", "camille"))
STARTS_MS: Final = 1_735_711_200_000  # 06:00 UTC on 1 January 2025
COUP_MS: Final = 40_000

_HOW_OFTEN: Final = {"ada": 1.0, "ben": 0.5, "cleo": 0.02, "dan": 0.0}
_EVEN_CHANCES: Final[tuple[Chance, ...]] = ("red", "black", "couleur", "inverse")
_COUPS_A_TURN: Final = 60
_COUPS_A_COMMIT: Final = 500
_SETTINGS: Final = """\
[shoe]
port = "no-reader"
[gateway]
listen = "127.0.0.1:0"
[staff]
listen = "127.0.0.1:0"
[operator]
listen = "127.0.0.1:0"
"""


def built(coups: int) -> Folder:
    """A table that has dealt this many coups, with its archive up to date."""
    home = Path(tempfile.gettempdir()) / f"croupier-history-{FORMAT}"
    home.mkdir(mode=0o700, exist_ok=True)
    folder = Folder(home / str(coups))
    with (home / f"{coups}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.path.exists():
            print(f"Dealing {coups:,} coups into {folder.path}, once only.", file=sys.stderr)
            unfinished = home / f"{coups}.unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            _deal(unfinished, coups)
            unfinished.rename(folder.path)
        archive = Archive(folder, load_settings(folder.settings))
        while archive.catch_up():
            pass
        archive.close()
    return folder


def _deal(path: Path, coups: int) -> None:
    folder = make_table(path)
    folder.settings.write_text(_SETTINGS)
    Roster(folder.staff).add(SUPERVISOR.name, "supervisor", PIN)
    for croupier in CROUPIERS:
        Roster(folder.staff).add(croupier.name, "croupier", PIN)
    with HastyJournal.open(folder.journal) as journal:
        studio = _Studio(folder, journal)
        for coup in range(1, coups + 1):
            studio.play(coup)
            if coup % _COUPS_A_COMMIT == 0 or coup == coups:
                Journal.commit(journal)


class HastyJournal(Journal):
    """It commits only when `Journal.commit` is called on it, and waits for no disk."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        super().__init__(database, path)
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA cache_size = -131072")

    def commit(self) -> None:
        pass


class _Studio:
    def __init__(self, folder: Folder, journal: Journal) -> None:
        self._random = random.Random(1)
        self._core = Core(journal, partial(shuffled, self._random))
        self._now, self._shoe = STARTS_MS, list[Card]()
        settings = load_settings(folder.settings)
        decisions = system.start_up(settings.rules, settings.for_the_record(), "benchmark")
        self._step(Inputs(decisions, [Reading("online")]))
        for player in _HOW_OFTEN:
            self._order(SUPERVISOR, cmd.Transfer(f"first-{player}", player, 10**10))

    def play(self, coup: int) -> None:
        croupier = CROUPIERS[coup // _COUPS_A_TURN % len(CROUPIERS)]
        self._now = STARTS_MS + coup * COUP_MS
        if not self._core.state.shoe_in_use:
            self._order(croupier, cmd.NewShoe())
            self._shoe = list(shuffled(self._random).cards)
        self._order(croupier, cmd.Open(), slips=self._slips(coup))
        self._now += COUP_MS // 2
        self._order(croupier, cmd.Close())
        self._now += COUP_MS // 4
        self._draw(croupier, luck := self._random.random())
        if 0.008 < luck < 0.009:
            self._order(SUPERVISOR, cmd.Void(reason="A card fell from the table"))
        else:
            self._order(croupier, cmd.Confirm())
        if 0.009 < luck < 0.010:
            self._correct()
        if coup % 1_000 == 0:
            self._order(SUPERVISOR, cmd.Transfer(f"top-up-{coup}", "ada", 100_00))

    def _slips(self, coup: int) -> list[tuple[int, PlaceSlip]]:
        chance, slips = self._random, []
        for player, how_often in _HOW_OFTEN.items():
            if coup == 1 or chance.random() < how_often:
                terms = chance.random()
                on, stake = chance.choice(_EVEN_CHANCES), chance.randint(10, 19) * 100
                bets = [Bet(on, stake, insured=terms < 0.2, prison=terms > 0.7)]
                if player == "cleo" and chance.random() < 0.02:
                    bets.append(Bet("apres", 2_00))
                slips.append((0, PlaceSlip(player, f"{coup:07}", coup, tuple(bets))))
        return slips

    def _draw(self, croupier: Actor, luck: float) -> None:
        stray = 0.006 < luck < 0.008
        drawn = len(lay_out(self._shoe[:44]).cards) + stray
        cards, self._shoe = self._shoe[:drawn], self._shoe[drawn:]
        readings = [Reading("card", card, f"{card}\r".encode()) for card in cards]
        if luck < 0.006:
            readings[2] = Reading("unread", raw=b"NR\r")
        self._step(Inputs(readings=readings))
        if luck < 0.006:
            self._order(croupier, cmd.KeyCard(cards[2]))
        if stray:
            self._order(croupier, cmd.Burn())

    def _correct(self) -> None:
        """The rows of a recent coup were the wrong way round."""
        ending = self._random.choice(self._core.state.recent)
        rows = lay_out(ending.cards)
        if rows.black != rows.red:
            cards = rows.red + rows.black
            self._order(SUPERVISOR, cmd.Correct(cards=cards, coup=ending.coup, reason="On video"))

    def _order(
        self, actor: Actor, command: cmd.Command, slips: list[tuple[int, PlaceSlip]] | None = None
    ) -> None:
        order = GivenCommand(0, actor, command, self._core.state.step)
        self._step(Inputs(commands=[order], slips=slips or ()))

    def _step(self, inputs: Inputs) -> None:
        for _, reply in self._core.step(inputs, self._now).replies:
            if isinstance(reply, RefusedError):
                raise reply
