"""Checks the table's invariants after every step, from what went in and what came out."""

from collections import Counter, deque
from typing import Any, Final, cast

import msgspec

from croupier.errors import RefusedError
from croupier.game.cards import UNREAD
from croupier.server.core import Core, Effects, GivenCommand, Inputs
from croupier.server.views import player_view
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.clearing import MAX_SLOTS
from croupier.table.commands import PlaceSlip
from croupier.table.state import RECENT_COUPS, State
from croupier.wire import private
from croupier.wire.views import Receipt
from drivers.reading import Reading
from simulators.night.breach import require
from simulators.night.casinos import Casinos
from simulators.night.model import PLAYERS, Model
from simulators.night.reconciler import Reconciler

_HEAD: Final = (
    "SELECT position, hash, (SELECT body FROM entries WHERE seq = ?) FROM entries"
    " ORDER BY position DESC LIMIT 1"
)


class _News(msgspec.Struct):
    type: str
    seq: int
    coup: int = 0
    revision: int = 0
    black: tuple[str, ...] = ()
    red: tuple[str, ...] = ()


_read_news: Final = msgspec.json.Decoder(_News).decode


def _as_seen(state: State) -> object:
    return (state.stage, state.coup, state.shoe, state.holds, *state.felt, None, *state.strays)


class Inspector:
    """Give it each step. With one command to a step, it knows in what order things happened."""

    def __init__(self, casinos: Casinos, tally: Counter[str]) -> None:
        self.model = Model()
        self.reconciler = Reconciler(self.model, casinos, tally)
        self.public: list[bytes] = []
        self._unrecorded: deque[Reading] = deque()
        self._head: tuple[int, bytes | None] = (0, bytes(32))
        self._open_for: int | None = None
        self._revisions: dict[int, int] = {}
        self._answers: dict[tuple[str, ...], object] = {}
        self._unseen = Counter[str]()
        """What corrections and voids did to each balance, less what the player has seen of it."""
        self._notices: dict[tuple[str, str], int] = {}
        """The difference in each that is kept, by its player and its id."""
        self._cards_out = 0
        self._tally = tally
        self._handed_to: str | None = None
        self._opening_burn = 0
        self._seen, self._step = _as_seen(State()), 0

    def restarted(self, core: Core) -> None:
        """Readings that were not yet durable went with the process, and the dealer must notice."""
        self._unrecorded.clear()
        position, digest = self._head
        require(core.journal.hash_at(position) == digest, "the journal lost what was made known")
        require(_as_seen(core.state) == self._seen, "the table came back with other cards")
        self._check_notices(core)

    def inspect(self, core: Core, inputs: Inputs, effects: Effects, now: int) -> None:
        self._check_readings(inputs, effects)
        self.reconciler.hear_answers(effects)
        for body in effects.public:
            self._hear(body, now)
        self._check_durable(core, effects)
        self._check_opening_burn(core.state, effects)
        for ticket, reply in effects.replies:
            self._check_command(GivenCommand(ticket, *cast(Any, ticket)), reply)
        if any(isinstance(event, ev.TableClosed) for event in effects.events):
            self._handed_to = None
        answers = dict(effects.answers)
        for ticket, slip in inputs.slips:
            if slip.player in PLAYERS:
                self._check_slip(slip, answers[ticket])
        self.reconciler.check_step(core.state, effects, now)
        self._check_cards(core.state, effects)
        self._check_step(core.state, effects)
        self._check_money(core.state, effects)
        if effects.notices:
            self._check_notices(core)

    def _check_readings(self, inputs: Inputs, effects: Effects) -> None:
        self._unrecorded += inputs.readings
        for reading in effects.readings:
            is_next = self._unrecorded and self._unrecorded.popleft() is reading
            require(is_next, "a reading was lost, repeated or moved")
        require(not (self._unrecorded and effects.events), "a reading was passed over")
        if effects.readings:
            kinds = ("card", "repeat", "unread")
            read = [each.card or UNREAD for each in effects.readings if each.kind in kinds]
            recorded = [each.card for each in effects.events if isinstance(each, ev.CardRead)]
            require(read == recorded, f"the reader gave {read}, and the table recorded {recorded}")

    def _check_durable(self, core: Core, effects: Effects) -> None:
        database = core.journal.database
        require(not database.in_transaction, "a step ended before its transaction")
        if effects.events:
            position, digest, body = database.execute(_HEAD, (len(self.public),)).fetchone() or (
                (0, None, None)
            )
            written = len(effects.events) + len(effects.public)
            require(position == self._head[0] + written, "something was made known, not recorded")
            require(
                not self.public or body == self.public[-1], "the public heard what was not recorded"
            )
            self._head = position, digest

    def _hear(self, body: bytes, now: int) -> None:
        news = _read_news(body)
        self.public.append(body)
        require(news.seq == len(self.public), "the public events have a gap or a repeat")
        if news.type == "betting_opened":
            require(news.coup not in self._revisions, "a coup's number was used twice")
            self._open_for, self._revisions[news.coup] = news.coup, 0
        elif news.type in ("betting_closed", "void") and news.coup == self._open_for:
            self._open_for = None
        if news.type in ("result", "void"):
            self._revisions[news.coup] += 1
            require(news.revision == self._revisions[news.coup], "a revision was given twice")
            if news.revision == 1:
                self.reconciler.end_coup(news.coup, now, is_void=news.type == "void")
            before = {player: self.model.balance(player) for player in PLAYERS}
            self.model.result(news.coup, news.black + news.red)
            if news.revision > 1 or news.type == "void":
                self._unseen.update({who: self.model.balance(who) - before[who] for who in PLAYERS})

    def _check_command(self, given: GivenCommand, reply: object) -> None:
        command = given.command
        if isinstance(reply, RefusedError):
            require(reply.code != "internal_error", f"{command} could not be decided")
        else:
            require(given.actor.role in command.roles, f"a {given.actor.role} gave {command.name}")
            is_stale = command.needs_step and given.step != self._step
            require(not is_stale, f"{command.name} was obeyed from a stale screen")
            self._check_duty(given)
        if isinstance(command, cmd.Seen) and not isinstance(reply, RefusedError):
            seen = given.actor.name, command.id
            require(reply == (seen in self._notices), "a notice was seen twice, or could not be")
            self._unseen[given.actor.name] -= self._notices.pop(seen, 0)
            self._tally["notice seen"] += bool(reply)
        if isinstance(reply, Receipt) and self._is_new((command.name, reply.id), reply):
            if isinstance(command, cmd.CashOut):
                self.model.cash_out(reply.player, -reply.cents)
                require(self.model.balance(reply.player) == 0, "a cash-out was not in full")
            else:
                self.model.transfer(reply.player, reply.cents)

    def _check_duty(self, obeyed: GivenCommand) -> None:
        command, name = obeyed.command, obeyed.actor.name
        if isinstance(command, cmd.HandOver):
            self._handed_to = command.croupier
            self._tally["hand-over"] += 1
        elif isinstance(command, cmd.TakeOver):
            self._handed_to = None
        elif obeyed.actor.role == "croupier" and command.needs_step:
            require(self._handed_to in (None, name), f"{name} gave {command.name} when relieved")

    def _check_opening_burn(self, state: State, effects: Effects) -> None:
        for event in effects.events:
            match event:
                case ev.ShoeChanged():
                    self._opening_burn = 0
                case ev.Burned(opening=True):
                    self._opening_burn += len(event.cards)
                    self._tally["opening burn"] += len(event.cards)
                case ev.Opened():
                    is_made = self._opening_burn == state.rules.opening_burn
                    require(is_made, f"a coup opened after an opening burn of {self._opening_burn}")

    def _check_slip(self, slip: PlaceSlip, answer: private.Private) -> None:
        if isinstance(answer, private.Pending) or not self._is_new(
            ("", slip.player, slip.id), answer
        ):
            return
        if isinstance(answer, private.Accepted):
            require(slip.coup == self._open_for, "a slip was accepted after the close")
            cap = self.model.cap(slip.player)
            staked = sum(bet.stake for bet in slip.bets if bet.on not in ("apres", "exact"))
            require(cap is None or staked <= cap, "a player doubled up past the cap")
            self.model.slips[slip.player] = slip.bets
            require(answer.balance == self.model.balance(slip.player), "a slip was priced wrongly")
            require((answer.balance or 0) >= 0 or not slip.bets, "a slip overdrew a balance")

    def _is_new(self, key: tuple[str, ...], answer: object) -> bool:
        is_new = key not in self._answers
        require(self._answers.setdefault(key, answer) == answer, "one id got two answers")
        return is_new

    def _check_cards(self, state: State, effects: Effects) -> None:
        """Keeps a tally of the cards that have left the shoe, to set against where they are."""
        slots = state.felt + state.strays
        located = sum(state.gone.values()) + sum(not slot.repeat for slot in slots)
        require(len(slots) <= 2 * MAX_SLOTS and len(state.recent) <= RECENT_COUPS, "state grows")
        require(min(state.gone.values(), default=0) >= 0, "a card went back into the shoe")
        is_recounted = state.shoe_ended
        for event in effects.events:
            match event:
                case ev.CardRead(repeat=False) | ev.CardDrawn() | ev.RepeatCounted():
                    self._cards_out += 1
                case ev.CardKeyed(names=False):
                    self._cards_out += 1
                case ev.KeyingUndone(named=False) | ev.CardRescanned():
                    self._cards_out -= 1
                case ev.DoubtDismissed(card=card):
                    self._cards_out -= card == UNREAD
                case ev.Amended() | ev.ShoeEnded() | ev.ShoeChanged() | ev.ProofEnded():
                    is_recounted = True
                case ev.Opened(refill=True) | ev.Ended(refill=True):
                    is_recounted = True
        if is_recounted:
            self._cards_out = located
        require(located == self._cards_out, f"{self._cards_out} cards are out, {located} located")

    def _check_step(self, state: State, effects: Effects) -> None:
        seen = _as_seen(state)
        require(seen == self._seen or state.step > self._step, "the table changed at one step")
        if seen == self._seen and len(effects.events) == 1:
            is_closing = isinstance(effects.events[0], (ev.TableClosed, ev.TableOpened))
            require(state.step == self._step or is_closing, "the step rose though nothing changed")
        self._seen, self._step = seen, state.step

    def _check_notices(self, core: Core) -> None:
        self._notices = {}
        for player in PLAYERS:
            kept = {(player, n.id): getattr(n, "difference", 0) for n in core.notices.of(player)}
            told, due = sum(kept.values()), self._unseen[player]
            require(told == due, f"the notices of {player} tell of {told}, not {due}")
            self._notices |= kept

    def _check_money(self, state: State, effects: Effects) -> None:
        books, model = state.money.books[""], self.model
        held = 0
        for player in PLAYERS:
            account = state.money.account(player)
            held += account.balance
            expected = model.balance(player)
            require(account.balance == expected, f"{player} has {account.balance}, not {expected}")
        others = books.cashier + books.house + books.prison + books.stakes
        require(held + others == 0, "money was made or lost")
        if not effects.notices:
            return
        staked = sum(slip.cost for player, slip in state.money.slips.items() if player in PLAYERS)
        require(books.stakes == staked, "stakes differ")
        in_prison = 0
        for player in PLAYERS:
            view = player_view(state, player)
            prison = [(each.on, each.stake) for each in view.prison]
            in_prison += sum(stake for _, stake in prison)
            require(prison == model.in_prison(player), f"{player} has the wrong stakes in prison")
            require(view.cap == model.cap(player), f"{player} has the wrong doubling cap")
        require(books.prison == in_prison, "the prison's books differ from its stakes")
