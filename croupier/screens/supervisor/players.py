"""Who is at the table, and one player's account: balance, betting list and statement."""

from functools import partial

import msgspec
from PySide6.QtWidgets import QTabWidget

from croupier.documents.unknown_names import unknown_everywhere
from croupier.locales.bet_names import bet_name
from croupier.screens import theme
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.account_columns import AccountColumns, Entry, coup_of, entries_of
from croupier.screens.supervisor.accounts import Who, books_name
from croupier.screens.supervisor.books_choice import PlayerChoice
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Listing, Pager
from croupier.screens.supervisor.page import Page
from croupier.screens.supervisor.seated import SeatedPanel
from croupier.table.commands import Balance
from croupier.wire.link import Reply
from croupier.wire.queries import BettingList, Statement
from croupier.wire.queries.replies import BettingPage, StatementLine
from croupier.wire.views import PlayerView


class PlayersPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.account: PlayerView | None = None
        self._wanted: Who | None = None
        self.name, self.title, self.problem = (
            w.entry(tr("A player's name")),
            w.heading(),
            w.Problem(),
        )
        self.whose, self.casino = PlayerChoice(link, self.name), w.label("", 17, theme.GOLD)
        self.balance, self.slip = w.Fact(tr("Balance"), 20), w.Fact(tr("On this coup"), 20)
        self.prison, self.status = w.Fact(tr("In prison"), 20), w.Fact(tr("Betting"), 20)
        self.adjust = w.button(tr("Adjust the balance…"), self._adjust)
        self.block = w.button(tr("Block…"), self._block)
        columns = AccountColumns(lambda: self._formats)
        self.played = Listing(columns.of_betting_list(), tr("No play here yet."), wrap=True)
        self.statement = Listing(columns.of_statement(), tr("No money has moved yet."))
        self._played = Pager(link, self.played, entries_of)
        self._statement = Pager(link, self.statement, lambda page: page.lines)
        self.seated = SeatedPanel(link)
        self.unknown = w.label("", 17, theme.WARNING, bold=True, wrap=True)
        self._lay_out()
        self.seated.picked.connect(self.show_player)
        self.seated.marked_changed.connect(self.link.look_again)
        self.name.returnPressed.connect(self._look_up)
        self.whose.at.choice.activated.connect(self._look_up)
        self.played.opened.connect(self._open_coup)
        self.statement.opened.connect(self._open_coup)
        self.show_player(None)

    def _lay_out(self) -> None:
        self.name.setFixedWidth(240)
        self.setFocusProxy(self.name)
        tabs = QTabWidget(documentMode=True)
        tabs.tabBar().setDrawBase(False)
        tabs.addTab(self.played, tr("Betting list"))
        tabs.addTab(self.statement, tr("Statement"))
        look_up = w.button(tr("Look up"), self._look_up, "main")
        finder = w.across(self.name, self.whose.at, look_up, None)
        self._summary = w.panel(
            w.across(self.title, (self.casino, 1), self.adjust, self.block),
            w.across(*((fact, 1) for fact in (self.balance, self.slip, self.prison, self.status))),
        )
        self._history = w.panel(tabs, w.caption(tr("Double-click a coup to review it.")), gap=4)
        anyway = w.button(tr("Block that name…"), self._block)
        self._nobody = w.panel(self.unknown, w.across(anyway, None), None)
        parts = (finder, self.problem, self._summary, (self._history, 1), (self._nobody, 1))
        page = w.across((self.seated, 2), (w.down(*parts), 3), gap=12)
        page.setContentsMargins(16, 12, 16, 0)
        self.setLayout(page)

    def show_player(self, player: Who | None) -> None:
        self.whose.choose(player)
        self._look_up()

    def _look_up(self) -> None:
        player = self._wanted = self.whose.read()
        self.account = None
        self._summary.hide()
        self._say_unknown("")
        self.problem.say("")
        self.seated.mark(player)
        if player:
            self._played.load(BettingList(**player._asdict()))
            self._statement.load(Statement(**player._asdict()))
            self._ask_whether_known(player)
        else:
            for pager in (self._played, self._statement):
                pager.clear(tr("Click a player at the table, or look anyone up by name."))

    def refresh(self) -> None:
        self.seated.refresh()
        if self._wanted:
            self._played.refresh()
            self._statement.refresh()
            self._ask_whether_known(self._wanted)

    def _ask_whether_known(self, player: Who) -> None:
        """This comes first, since the table gives any name at all an empty account."""

        def ask_balance(unknown: str = "", doubt: str = "") -> None:
            show = partial(self._show, player, unknown, doubt)
            self.link.send(self, Balance(**player._asdict()), show)

        def heard(page: BettingPage) -> None:
            unknown = () if self.seated.has(player) else page.unknown
            ask_balance(unknown_everywhere([unknown], language()))

        def failed(why: str) -> None:
            ask_balance(doubt=tr("The name could not be checked. {why}", why=why))

        self.link.ask(self, BettingList(limit=1, **player._asdict()), heard, failed)

    def _say_unknown(self, text: str) -> None:
        self.unknown.setText(text)
        self._nobody.setVisible(bool(text))
        self._history.setVisible(not text)

    @property
    def _formats(self) -> words.Formats:
        return self.link.formats.of(self._wanted) if self._wanted else self.link.formats

    def _show(self, player: Who, unknown: str, doubt: str, reply: Reply) -> None:
        if player != self._wanted:
            return
        self.problem.say(doubt if reply.ok else reply.message)
        self._say_unknown(unknown if reply.ok else "")
        self._summary.setVisible(reply.ok and not unknown)
        if not reply.ok:
            return
        account = self.account = msgspec.json.decode(reply.data, type=PlayerView)
        money = self._formats.money
        self.title.setText(account.name)
        self.casino.setText(tr("at {casino}", casino=books_name(player)) if player.casino else "")
        self.adjust.setVisible(account.casino is None)
        self._show_balance(account)
        bets = account.slip.bets if account.slip else ()
        chances = ", ".join(bet_name(bet.on, language()) for bet in bets)
        self.slip.show_fact(money(sum(map(self.link.info.pay_table.cost, bets))), chances)
        held = ", ".join(
            tr("{chance} from coup {coup}", chance=bet_name(p.on, language()), coup=p.coup)
            for p in account.prison
        )
        self.prison.show_fact(money(sum(each.stake for each in account.prison)), held)
        cap = tr("Even chances capped at {cap}", cap=money(account.cap)) if account.cap else ""
        owes = (
            tr("Owes {debt}, after a correction", debt=money(account.debt)) if account.debt else ""
        )
        if barred := _why_barred(account):
            self.status.show_fact(barred, owes or cap, theme.DANGER)
        else:
            self.status.show_fact(tr("Allowed"), cap, theme.GOOD)
        self.block.setText(tr("Unblock…") if account.blocked else tr("Block…"))

    def _show_balance(self, account: PlayerView) -> None:
        if account.balance is None:
            self.balance.show_fact(tr("Not known"), tr("The casino keeps it"), theme.MUTED)
            return
        source = tr("As the casino last gave it") if account.casino else ""
        colour = theme.DANGER if account.balance < 0 else theme.IVORY
        self.balance.show_fact(self._formats.money(account.balance), source, colour)

    def _adjust(self) -> None:
        if self.account is not None and self.account.balance is not None:
            dialogs.adjust(self, self.link, self.account.name, self.account.balance)

    def _block(self) -> None:
        if self.account is not None and self._wanted is not None:
            dialogs.block(self, self.link, self._wanted, on=not self.account.blocked)

    def _open_coup(self, record: Entry | StatementLine) -> None:
        if coup := coup_of(record):
            self.link.coup_wanted.emit(coup, self._wanted)


def _why_barred(account: PlayerView) -> str:
    if account.blocked:
        return tr("Blocked")
    if account.debt:
        return tr("In debt")
    return tr("Overdrawn") if account.balance is not None and account.balance < 0 else ""
