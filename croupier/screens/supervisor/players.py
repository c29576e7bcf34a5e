"""One player's account: balance, betting list and statement."""

from functools import partial

import msgspec
from PySide6.QtWidgets import QTabWidget

from croupier.screens import theme
from croupier.screens.bet_names import bet_name
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who, books_name
from croupier.screens.supervisor.books_choice import PlayerChoice
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, Pager, muted
from croupier.screens.supervisor.page import Page
from croupier.table.commands import Balance
from croupier.wire.link import Reply
from croupier.wire.queries import BettingList, Statement
from croupier.wire.queries.replies import Moved, Played, StatementLine
from croupier.wire.views import PlayerView


class PlayersPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.account: PlayerView | None = None
        self._wanted: Who | None = None
        self.name, self.title, self.problem = w.entry("A player's name"), w.heading(), w.Problem()
        self.whose, self.casino = PlayerChoice(link, self.name), w.label("", 17, theme.GOLD)
        self.balance, self.slip = w.Fact("Balance", 24), w.Fact("On this coup", 24)
        self.prison, self.status = w.Fact("In prison", 24), w.Fact("Betting", 24)
        self.adjust = w.button("Adjust the balance…", self._adjust)
        self.block = w.button("Block…", self._block)
        self.played = Listing(self._played_columns(), "No play here under that name.")
        self.statement = Listing(self._statement_columns(), "No money has moved under that name.")
        self._played = Pager(link, self.played, lambda page: page.entries)
        self._statement = Pager(link, self.statement, lambda page: page.lines)
        self._lay_out()
        self.name.returnPressed.connect(self._look_up)
        self.whose.at.choice.activated.connect(self._look_up)
        self.played.opened.connect(self._open_coup)
        self.statement.opened.connect(self._open_coup)
        self.show_player(None)

    def _lay_out(self) -> None:
        self.name.setFixedWidth(300)
        self.setFocusProxy(self.name)
        tabs = QTabWidget(documentMode=True)
        tabs.tabBar().setDrawBase(False)
        tabs.addTab(self.played, "Betting list")
        tabs.addTab(self.statement, "Statement")
        look_up = w.button("Look up", self._look_up, "main")
        finder = w.across(self.name, self.whose.at, look_up, self.problem, None)
        self._summary = w.panel(
            w.across(self.title, (self.casino, 1), self.adjust, self.block),
            w.across(*((fact, 1) for fact in (self.balance, self.slip, self.prison, self.status))),
        )
        hint = w.caption("Double-click a coup to review it.")
        self.setLayout(w.down(finder, self._summary, (w.panel(tabs, hint), 1), gap=16, margin=16))

    def show_player(self, player: Who | None) -> None:
        self.whose.choose(player)
        self._look_up()

    def _look_up(self) -> None:
        player = self._wanted = self.whose.read()
        self.account = None
        self._summary.hide()
        self.problem.say("")
        if player:
            self._played.load(BettingList(**player._asdict()))
            self._statement.load(Statement(**player._asdict()))
            self._ask_balance(player)
        else:
            for pager in (self._played, self._statement):
                pager.clear("Look a player up by the name that the platform gives them.")

    def refresh(self) -> None:
        if self._wanted:
            self._played.refresh()
            self._statement.refresh()
            self._ask_balance(self._wanted)

    def _ask_balance(self, player: Who) -> None:
        self.link.send(self, Balance(**player._asdict()), partial(self._show, player))

    @property
    def _formats(self) -> words.Formats:
        return self.link.formats.of(self._wanted) if self._wanted else self.link.formats

    def _show(self, player: Who, reply: Reply) -> None:
        if player != self._wanted:
            return
        self.problem.say("" if reply.ok else reply.message)
        self._summary.setVisible(reply.ok)
        if not reply.ok:
            return
        account = self.account = msgspec.json.decode(reply.data, type=PlayerView)
        money = self._formats.money
        self.title.setText(account.name)
        self.casino.setText(f"at {books_name(player)}" if player.casino else "")
        self.adjust.setVisible(account.casino is None)
        self._show_balance(account)
        bets = account.slip.bets if account.slip else ()
        chances = ", ".join(bet_name(bet.on) for bet in bets)
        self.slip.show_fact(money(sum(map(self.link.info.pay_table.cost, bets))), chances)
        held = ", ".join(f"{bet_name(p.on)} from coup {p.coup}" for p in account.prison)
        self.prison.show_fact(money(sum(each.stake for each in account.prison)), held)
        cap = f"Even chances capped at {money(account.cap)}" if account.cap else ""
        owes = f"Owes {money(account.debt)}, after a correction" if account.debt else ""
        if barred := _why_barred(account):
            self.status.show_fact(barred, owes or cap, theme.DANGER)
        else:
            self.status.show_fact("Allowed", cap, theme.GOOD)
        self.block.setText("Unblock…" if account.blocked else "Block…")

    def _show_balance(self, account: PlayerView) -> None:
        if account.balance is None:
            self.balance.show_fact("Not known", "The casino keeps it", theme.MUTED)
            return
        source = "As the casino last gave it" if account.casino else ""
        colour = theme.DANGER if account.balance < 0 else theme.IVORY
        self.balance.show_fact(self._formats.money(account.balance), source, colour)

    def _adjust(self) -> None:
        if self.account is not None and self.account.balance is not None:
            dialogs.adjust(self, self.link, self.account.name, self.account.balance)

    def _block(self) -> None:
        if self.account is not None and self._wanted is not None:
            dialogs.block(self, self.link, self._wanted, on=not self.account.blocked)

    def _open_coup(self, record: Played | Moved | StatementLine) -> None:
        if coup := _coup_of(record):
            self.link.coup_wanted.emit(coup, self._wanted)

    def _played_columns(self) -> list[Column[Played | Moved]]:
        formats = self.link.formats

        def what(entry: Played | Moved) -> str:
            if isinstance(entry, Moved):
                return _named(entry.kind)
            return words.result(entry.coup) + (" · queried" if entry.disputed else "")

        def detail(entry: Played | Moved) -> str:
            if isinstance(entry, Moved) and entry.kind == "correction":
                return "The difference, which the coup's own line includes"
            if isinstance(entry, Moved):
                return entry.reason or entry.id or ""
            return " · ".join(map(self._formats.bet, entry.bets))

        def cents(entry: Played | Moved) -> int:
            return entry.cents if isinstance(entry, Moved) else entry.net

        return [
            Column("Time", lambda entry: formats.moment(entry.at), muted),
            Column("Coup", lambda entry: str(_coup_of(entry) or "")),
            Column("What", what),
            Filler("Detail", detail),
            Column(
                "Net",
                lambda e: self._formats.gain(cents(e)),
                lambda e: w.gain_colour(cents(e)),
                True,
            ),
        ]

    def _statement_columns(self) -> list[Column[StatementLine]]:
        formats = self.link.formats
        return [
            Column("Time", lambda line: formats.moment(line.at), muted),
            Column("Coup", lambda line: str(line.coup or "")),
            Column("What", lambda line: _named(line.reason)),
            Filler("Reference", lambda line: line.id or "", muted),
            Column(
                "Change",
                lambda e: self._formats.gain(e.cents),
                lambda e: w.gain_colour(e.cents),
                True,
            ),
            IfAny(
                "Balance",
                lambda e: "" if e.balance is None else formats.money(e.balance),
                figure=True,
            ),
        ]


def _why_barred(account: PlayerView) -> str:
    if account.blocked:
        return "Blocked"
    if account.debt:
        return "In debt"
    return "Overdrawn" if account.balance is not None and account.balance < 0 else ""


def _coup_of(record: Played | Moved | StatementLine) -> int | None:
    return record.coup.coup if isinstance(record, Played) else record.coup


def _named(kind: str) -> str:
    return kind.replace("_", " ").capitalize()
