"""What the table does by itself: on starting, when a deadline passes, and after each input."""

from functools import partial

from croupier.game.bets import PAY_TABLE, PayTable
from croupier.game.cards import SHOE_SIZE
from croupier.locales.phrases import Phrase
from croupier.table import attendance, casinos, dealing, shoes, supervision
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, SystemDecision, out_of_turn
from croupier.table.judgements import flags_of_outcome
from croupier.table.readings import demand_check
from croupier.table.staff import Listing
from croupier.table.state import Rules, State


def start_up(
    rules: Rules,
    settings: dict[str, str],
    version: str,
    pay_table: PayTable = PAY_TABLE,
    seed: str = "",
) -> list[SystemDecision]:
    """A table with casinos needs a `seed` that no other start of any table has had."""
    assert seed or not rules.casinos
    return [
        partial(change_settings, rules=rules, settings=settings),
        partial(_set_pay_table, pay_table=pay_table),
        partial(_start, version=version),
        lambda _: [ev.IdsSeeded(seed)] if rules.casinos else [],
    ]


def change_settings(context: Context, rules: Rules, settings: dict[str, str]) -> Events:
    state = context.state
    if (rules, settings) == (state.rules, state.settings):
        return
    require_same_currency(state, settings)
    if (rules.mode, rules.continuous) != (state.rules.mode, state.rules.continuous):
        if state.coup_in_play or state.stage == "proving":
            raise out_of_turn(
                Phrase(
                    "The settings mode and continuous can change only between coups: "
                    "put them back, close the table, and then change them."
                )
            )
        yield from shoes.end_shoe(context)
    before = {
        key: state.settings.get(key)
        for key in sorted({*settings, *state.settings})
        if settings.get(key) != state.settings.get(key)
    }
    yield ev.SettingsChanged(rules, settings, before)


def require_same_currency(state: State, settings: dict[str, str]) -> None:
    was, now = (each.get("table.currency", "").strip('"') for each in (state.settings, settings))
    if state.money.has_moved and was != now:
        raise out_of_turn(
            Phrase(
                "This table's money is in {was}, so table.currency cannot become {now}: "
                "put {was} back, and make a new table for {now}."
            ),
            was=was,
            now=now,
        )


def _set_pay_table(context: Context, pay_table: PayTable) -> Events:
    """A coup that is in play keeps the one under which it opened."""
    newest = context.state.money.newest_pay_table
    if newest is None or newest.pay_table != pay_table:
        yield ev.PayTableSet(newest.number + 1 if newest else 1, context.state.next_coup, pay_table)


def _start(context: Context, version: str) -> Events:
    state, rules = context.state, context.state.rules
    # The clock may have gone back while the table was down.
    latest = context.now + max(rules.betting_ms, rules.last_bets_ms, rules.pause_ms, rules.draw_ms)
    yield ev.Started(state.coup, version, state.deadline and min(state.deadline, latest))
    yield from demand_check(state, "restart")


def change_roster(context: Context, roster: dict[str, str]) -> Events:
    before = context.state.roster
    changes = [
        f"{name}: {before.get(name, 'not on the staff')} → {roster.get(name, 'not on the staff')}"
        for name in sorted({*before, *roster})
        if before.get(name) != roster.get(name)
    ]
    if changes:
        yield ev.RosterChanged(roster, tuple(changes))
    coup, by = context.state.coup, context.actor.name if context.actor.role == "supervisor" else ""
    for name in (name for name in roster if name in before):
        was, now = Listing.parse(before[name]), Listing.parse(roster[name])
        if now.pin != was.pin:
            yield ev.Flagged(coup, "pin_reset", name, changed_by=by)
        if now.role != was.role:
            yield ev.Flagged(coup, "role_changed", name, changed_by=by)


def take_block(context: Context, player: str, on: bool, reason: str = "") -> Events:
    """From the studio, so the account may be of a casino that this table does not have yet."""
    account = context.state.money.accounts.find(player)
    if on != bool(account and account.blocked):
        yield ev.Blocked(player, on, reason)


def resume_journal(context: Context, cause: str) -> Events:
    yield ev.JournalResumed(context.state.coup, cause)
    yield from demand_check(context.state, "journal_stop")


def restore(epoch: int, last_coup: int = 0) -> list[SystemDecision]:
    """The journal is a backup's, and has forgotten cards that were seen and money that was paid."""
    return [partial(_new_epoch, epoch=epoch, last_coup=last_coup), shoes.end_shoe, _end_rounds]


def _new_epoch(context: Context, epoch: int, last_coup: int) -> Events:
    yield ev.Restored(epoch, last_coup)
    if seed := context.state.money.rounds.seed:
        yield ev.IdsSeeded(f"{seed} {epoch}")
    if context.state.coup_in_play:
        yield from dealing.void_in_play(context, "restored")
    elif context.state.stage == "proving":
        yield from shoes.end_proof(context, cmd.EndProof())


def _end_rounds(context: Context) -> Events:
    return casinos.surrender(context.state, context.state.last_ended)


def report_casinos(context: Context, faults: dict[str, str | None]) -> Events:
    for casino in dict.fromkeys((*faults, *context.state.failing_casinos)):
        if bool(fault := faults.get(casino)) != (casino in context.state.failing_casinos):
            yield ev.CasinoReported(casino, fault)


def step_clock(context: Context, by_ms: int) -> Events:
    """The wall clock jumped. A countdown keeps its length."""
    yield ev.ClockStepped(by_ms, context.state.deadline and context.state.deadline + by_ms)


def next_deadline(state: State) -> int | None:
    """When the table next has something to do by itself."""
    if state.holds or state.stage in ("closed", "proving") or state.recovery == "renumber":
        return None
    if state.stage == "idle" and (state.prison_is_in_doubt or state.awaits_picture):
        return None
    return (state.deadline or 0) if state.timed else state.deadline


def on_deadline(context: Context) -> Events:
    state = context.state
    if state.stage == "betting":
        yield from dealing.close_betting(context, cmd.Close())
    elif state.stage == "idle":
        yield from dealing.open_betting(context, cmd.Open())
    elif context.view.coup.is_complete:
        yield from dealing.confirm(context, cmd.Confirm())
    else:
        assert state.seal is not None, "only a virtual shoe deals by the clock"
        card = state.seal.cards[context.view.cards_out]
        yield ev.CardDrawn(state.coup, card, context.now + dealing.beat_ms(state.rules))


def follow_up(context: Context) -> Events:
    """The next thing that the state calls for, if any. Ask again until there is nothing."""
    state, view = context.state, context.view
    if state.burn_due and (burned := shoes.opening_burn(state, view)):
        yield burned
    elif view.holds != state.holds:
        yield _holds_changed(context)
    elif flags := flags_of_outcome(state, view):
        yield from flags
    elif view.phase == "dealing" and view.cards_out >= SHOE_SIZE and not view.holds:
        yield from dealing.void_in_play(context, "out_of_cards")
        # Cards that were keyed in and burned can use up a shoe.
        for by in dict.fromkeys(each.by for each in state.scrutiny.judgements):
            yield ev.Flagged(state.coup, "late_void", by)
    elif state.stage == "idle" and state.closing:
        yield from supervision.closing(state)
    elif state.timed and not state.shoe_in_use and state.recovery != "renumber":
        yield from shoes.new_shoe(context, cmd.NewShoe())
    else:
        yield from attendance.endings(state)


def _holds_changed(context: Context) -> ev.HoldsChanged:
    state, holds = context.state, context.view.holds
    left_ms = state.frozen_ms if state.deadline is None else max(0, state.deadline - context.now)
    if holds:
        return ev.HoldsChanged(state.coup, holds, frozen_ms=left_ms)
    return ev.HoldsChanged(state.coup, holds, None if left_ms is None else context.now + left_ms)
