"""Croupiers who fumble and reach over one another, and a supervisor who meddles."""

import random
from typing import Final

from croupier.errors import RefusedError
from croupier.game.cards import DECK, Card
from croupier.game.coup import lay_out
from croupier.journal import outbox
from croupier.table import commands as cmd
from croupier.table.commands import Actor
from croupier.table.decide import DEALING_COMMANDS
from simulators.dealer.hands import Hands
from simulators.dealer.moves import needs_supervisor, next_move
from simulators.night.breach import require
from simulators.night.model import CROUPIERS, PLAYERS
from simulators.night.studio import Studio

SUPERVISOR: Final = Actor("the supervisor", "supervisor")


def random_coup(dice: random.Random) -> tuple[Card, ...]:
    """A refait one time in three, so that prison is often at stake."""
    if dice.random() < 1 / 3:
        tens = dice.sample([card for card in DECK if card[0] in "TJQK"], 6)
        return (*tens[:3], f"A{dice.choice('SHDC')}", *tens[3:], f"A{dice.choice('SHDC')}")
    return lay_out(dice.sample(DECK, 30)).cards


class Croupier:
    def __init__(self, studio: Studio, hands: Hands) -> None:
        self._studio, self._dice, self._hands = studio, studio.dice, hands
        self._refusal = ""

    @property
    def _on_duty(self) -> Actor:
        return Actor(self._studio.view.croupier or CROUPIERS[0], "croupier")

    def act(self) -> None:
        studio, view = self._studio, self._studio.view
        move = next_move(view, self._hands.truth, self._refusal)
        self._refusal = ""
        if move == "wait":
            studio.wait(700)
        elif self._dice.random() < 0.02:
            self._fumble()
        elif slipped := self._hands.slip(move):
            studio.perform(slipped)
        elif isinstance(move, cmd.Close) and view.countdown_ms and self._dice.random() < 0.5:
            studio.wait(view.countdown_ms)
        elif isinstance(move, cmd.Command):
            actor = SUPERVISOR if needs_supervisor(move, view) else self._on_duty
            if actor != SUPERVISOR and view.croupier and self._dice.random() < 0.02:
                other = self._dice.choice([name for name in CROUPIERS if name != actor.name])
                actor = Actor(other, "croupier")
            self._give(move, actor, view.step)
        else:
            faults_before = len(self._hands.faults)
            studio.perform(self._hands.draw())
            studio.tally["reader fault"] += len(self._hands.faults) - faults_before

    def _give(self, command: cmd.Command, actor: Actor, step: int) -> None:
        studio, truth = self._studio, self._hands.truth
        reply = studio.command(actor, command, step)
        if isinstance(reply, Exception):
            self._refusal = reply.code if isinstance(reply, RefusedError) else ""
            return
        self._hands.did(command, studio.view)
        if isinstance(command, cmd.Confirm):
            confirmed = tuple(studio.inspector.model.cards[truth.coup or 0])
            require(confirmed == truth.cards, f"{truth.cards} was dealt, {confirmed} confirmed")
        if self._dice.random() < 0.03:
            studio.tally["double press"] += 1
            studio.command(actor, command, step)

    def _fumble(self) -> None:
        studio, actor, step = self._studio, self._on_duty, self._studio.view.step
        studio.tally["fumble"] += 1
        match self._dice.randrange(8):
            case 0:
                studio.command(actor, self._dice.choice(DEALING_COMMANDS), step - 1)
            case 1:
                studio.command(actor, cmd.Void(reason="A try."), step)
            case 2:
                wrong = cmd.KeyCard(self._dice.choice(DECK), self._dice.choice((None, 1, 2)))
                if studio.command(actor, wrong, step) is None and self._dice.random() < 0.7:
                    studio.command(actor, cmd.Undo(), studio.view.step)
            case 3:
                studio.command(actor, cmd.Cancel(), step)
            case 4:
                studio.command(actor, cmd.LastBets(), step)
            case 5:
                studio.command(actor, cmd.Call(), step)
            case 6:
                studio.command(actor, cmd.QuietCall("relief"), step)
            case 7:
                studio.command(
                    Actor(self._dice.choice(CROUPIERS), "croupier"), cmd.TakeOver(), step
                )


class Supervisor:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._dice = studio, studio.dice

    def act(self) -> None:
        state, chance = self._studio.core.state, self._dice.random()
        if state.call_cause and chance < 0.5:
            self._give(cmd.Resume())
        elif state.stage == "closed" and chance < 0.5:
            self._give(cmd.OpenTable())
        elif state.signal and chance < 0.2:
            self._give(cmd.HandOver(self._dice.choice(CROUPIERS)))
        elif chance < 0.014:
            self._give(self._whim(state.coup))
        elif chance > 0.97 and state.rules.casinos:
            self._see_to_a_payment()

    def wind_up(self) -> None:
        """Close the table, and try again all that was refused."""
        state = self._studio.core.state
        if state.call_cause:
            self._give(cmd.Resume())
        if not state.closing:
            self._give(cmd.CloseTable())
        for unpaid in outbox.select(self._studio.journal.database, "status = 'refused'"):
            self._give(cmd.Retry(unpaid.payment.id))

    def _see_to_a_payment(self) -> None:
        """Any at all, even one that is on its way. A stake that did not play is never kept."""
        dice = self._dice
        where = "TRUE" if dice.random() < 0.2 else "status = 'refused'"
        for unpaid in outbox.select(self._studio.journal.database, where, limit=dice.randint(1, 4)):
            payment, chance = unpaid.payment, dice.random()
            if payment.correction and chance < 0.3:
                # The next difference is then netted against this one.
                cards = random_coup(dice)
                self._give(cmd.Correct(coup=payment.coup, cards=cards, reason="Another look."))
            elif payment.kind in ("debit", "credit") and chance < 0.5:
                self._give(cmd.WriteOff(payment.id, "Settled by hand."))
            else:
                self._give(cmd.Retry(payment.id))

    def _whim(self, coup: int) -> cmd.Command:
        dice = self._dice
        past = dice.randint(max(1, coup - dice.choice((2, 5, 100))), max(1, coup))
        return dice.choices(
            (
                cmd.Correct(coup=past, cards=random_coup(dice), reason="The video differs."),
                cmd.Void(coup=past, reason="A card was marked."),
                cmd.Pause(),
                cmd.CloseTable(),
                cmd.Manual(on=dice.random() < 0.5),
                cmd.ApresOff(),
                cmd.Adjust(f"a{dice.randrange(99)}", dice.choice(PLAYERS), 5_00, "Goodwill."),
                cmd.HandOver(dice.choice(CROUPIERS)),
            ),
            weights=(8, 3, 1, 1, 1, 1, 1, 3),
        )[0]

    def _give(self, command: cmd.Command) -> None:
        self._studio.command(SUPERVISOR, command, self._studio.core.state.step)
