"""The whole table, as the public and the staff see it."""

from collections.abc import Callable
from functools import partial
from typing import Final

from msgspec.structs import replace

from croupier.game import calls
from croupier.game.bets import PAY_TABLE, Chance
from croupier.game.cards import SHOE_SIZE, UNREAD
from croupier.game.coup import ROW_TARGET
from croupier.money.state import Books, Takings
from croupier.server.announcer import closes_at, glance
from croupier.server.core import Core
from croupier.server.views import limits
from croupier.settings import Settings
from croupier.table import witness
from croupier.table.clearing import last_by_hand, rescan_of
from croupier.table.commands import Actor, TakeOver
from croupier.table.decide import DEALING_COMMANDS, allows
from croupier.table.holds import Survey, Verdict, cards_left, overdrawn
from croupier.table.judgements import needs_approval
from croupier.table.shoes import expected_in_proof
from croupier.table.state import Hold, State
from croupier.wire import views

PROOF_CARDS_SHOWN: Final = 10


def table_info(settings: Settings) -> views.TableInfo:
    rules, table, gateway = settings.rules, settings.table, settings.gateway
    return views.TableInfo(
        id=rules.table,
        mode=rules.mode,
        currency=table.currency,
        language=table.language,
        time_zone=table.time_zone,
        limits=limits(rules),
        exact_totals=rules.exact_totals,
        cut=rules.cut,
        continuous=rules.continuous,
        betting_ms=rules.betting_ms,
        pause_ms=rules.pause_ms,
        draw_ms=rules.draw_ms,
        login_url=gateway.login_url,
        cashier_url=gateway.cashier_url,
        video_url=gateway.video_url,
        video_delay_ms=gateway.video_delay_ms,
        pay_table=PAY_TABLE,
        name=table.name or table.id,
        frame_origins=tuple(gateway.frame_origins),
        chat=bool(settings.chat.keep_s),
        unit=rules.unit_of(""),
        whep_url=settings.video.whep_url if settings.video else None,
        hls_url=settings.video.hls_url if settings.video else None,
        camera_delay_ms=settings.video.camera_delay_ms if settings.video else 0,
    )


def public_view(core: Core) -> views.PublicView:
    state, view = core.state, core.view
    phase, seen = view.phase, glance(state, view)
    if phase == "proving":
        phase = "closed" if state.closing else "idle"
    return views.PublicView(
        table=state.rules.table,
        epoch=state.epoch,
        seq=core.journal.seq,
        phase=phase,
        coup=state.coup,
        black=view.coup.black,
        red=view.coup.red,
        closes_at=closes_at(state),
        paused=seen.paused,
        pause_cause=seen.pause_cause,
        stopped=core.stopped is not None,
        manual=state.manual,
        apres_off=state.apres_off,
        shoe=state.shoe,
        commitment=state.commitment,
        limits=limits(state.rules),
        recent=_recent(state),
    )


def staff_view(core: Core, now: int) -> views.StaffView:
    state, view, coup = core.state, core.view, core.view.coup
    in_play = coup.row_in_play if state.stage == "dealing" else None
    next_slot = state.felt[len(coup.cards)] if in_play and view.felt[len(coup.cards) :] else None
    unread = (UNREAD,) if next_slot and next_slot.card == UNREAD else ()
    left = cards_left(state, view)
    has_cut = not (state.rules.continuous or state.shoe_ended)
    lasted_ms = partial(elapsed_ms, now)
    return views.StaffView(
        table=state.rules.table,
        step=state.step,
        phase=view.phase,
        coup=state.coup,
        black=coup.black + (unread if in_play == "black" else ()),
        red=coup.red + (unread if in_play == "red" else ()),
        black_total=coup.black_total,
        red_total=coup.red_total,
        row_in_play=in_play,
        felt=_felt(state, view),
        strays=tuple(map(_place, view.strays)),
        holds=view.holds,
        hold_details=_holds(core, lasted_ms),
        call=_call(state, view),
        outcome=views.past_coup(state.coup, 1, coup.cards) if coup.is_complete else None,
        can=() if core.stopped else _can(core, now),
        countdown_ms=_countdown_ms(state, now),
        shoe=state.shoe,
        shoe_finished=not state.shoe_in_use and not state.shoe_ended,
        cards_left=left,
        cards_to_cut=max(0, left - state.rules.cut) * (not state.cut_card_seen)
        if has_cut
        else None,
        shoe_online=state.shoe_online or state.timed,
        reader_note=state.reader_note,
        manual=state.manual,
        closing=state.closing and state.coup_in_play,
        apres_off=state.apres_off,
        croupier=state.croupier,
        stopped=core.stopped,
        recovery=state.recovery,
        epoch=state.epoch,
        proving=_proving(state),
        proof=state.proof,
        players=len(state.money.slips),
        stakes=_stakes(state),
        in_prison=_in_units(state, lambda books: books.prison),
        takings=_takings(state),
        unit=state.rules.unit_of(""),
        witness=_witness(state, view),
        picture=picture_view(core),
        rescan=_rescan(state),
        undo=_undoing(state),
        approval=_approval(state, view),
        awaited=len(state.money.rounds.awaited),
        recent=_recent(state),
        black_call=_row_call(state, coup.black_total),
        red_call=_row_call(state, coup.red_total),
        prison=core.prison.by_chance(),
        prison_decided=core.prison.decided,
        last_void=_last_void(core),
        phase_ms=lasted_ms(state.since.phase),
        message=views.PitMessage(state.message.text, state.message.by) if state.message else None,
        signal=_signal(state, lasted_ms),
        change_decks=state.change_decks,
        burn_due=state.burn_due,
        decks=state.decks,
        handed_over=state.handed_over,
        relieved=state.relieved,
        unattended=state.unattended,
        stalled=state.stalled,
        replica=core.replica.view() if core.replica else None,
    )


def outline(core: Core, lasted_ms: Callable[[int], int]) -> views.Outline:
    """`lasted_ms` is given the time at which a thing began."""
    state, view = core.state, core.view
    has_witness, signal = bool(state.rules.witness_lag_ms), _signal(state, lasted_ms)
    return views.Outline(
        phase=view.phase,
        coup=state.coup,
        phase_ms=lasted_ms(state.since.phase),
        holds=tuple(replace(hold, cards=()) for hold in _holds(core, lasted_ms)),
        signal=replace(signal, text="", by="") if signal else None,
        stopped=core.stopped is not None,
        recovery=state.recovery,
        shoe_online=state.shoe_online or state.timed,
        manual=state.manual,
        witness_offline=has_witness and not (state.witness.online or state.witness.off),
        witness_off=has_witness and state.witness.off,
        picture=picture_view(core),
        approval=_approval(state, view) is not None,
        change_decks=state.change_decks,
        unattended=state.unattended,
        stalled=state.stalled,
    )


def picture_view(core: Core) -> views.PictureView | None:
    """From the latest report, so that it is true even while the table can record nothing."""
    state, camera = core.state, core.camera
    if state.rules.picture == "none":
        return None
    required, off = state.rules.picture == "required", state.picture.off
    if camera is None:
        return views.PictureView(required, off, fault=state.picture.lost)
    if camera.fault:
        return views.PictureView(required, off, fault=camera.fault, recording=False)
    return views.PictureView(required, off, live=True, recording=camera.recording)


def elapsed_ms(now: int, since: int) -> int:
    return max(0, now - since)


def _can(core: Core, now: int) -> tuple[str, ...]:
    """Between coups any croupier may take over, and any may deal unless it was handed to one."""
    state = core.state
    name = state.croupier if state.coup_in_play or state.handed_over else None
    dealer, anyone = (core.context(Actor(each or "", "croupier"), now) for each in (name, None))
    return tuple(
        each.name
        for each in DEALING_COMMANDS
        if allows(anyone if isinstance(each, TakeOver) else dealer, each)
    )


def _holds(core: Core, lasted_ms: Callable[[int], int]) -> tuple[views.HoldView, ...]:
    since = core.state.since
    return tuple(
        replace(_hold(core, hold), lasted_ms=lasted_ms(since.holds.get(hold, since.phase)))
        for hold in core.view.holds
    )


def _signal(state: State, lasted_ms: Callable[[int], int]) -> views.SignalView | None:
    if (signal := state.signal) is None:
        return None
    return views.SignalView(signal.reason, signal.text, signal.by, lasted_ms(state.since.signal))


def _last_void(core: Core) -> views.LastVoid | None:
    state = core.state
    if state.coup_in_play or not state.recent or (last := state.recent[-1]).cards:
        return None
    if last.was_confirmed:  # Its cards have left the felt already.
        return views.LastVoid(last.coup, "supervisor", ())
    assert core.voided is not None
    return views.LastVoid(last.coup, core.voided.cause, core.voided.cards)


def _row_call(state: State, total: int) -> str:
    return calls.row_call(total) if state.stage == "dealing" and total >= ROW_TARGET else ""


def _witness(state: State, view: Survey) -> views.WitnessView | None:
    if not state.rules.witness_lag_ms:
        return None
    link, compared = (state.witness.online, state.witness.off, state.witness.note), view.witness
    if compared is None:
        return views.WitnessView(*link)
    cure = None
    if "witness_disagrees" in view.holds:
        cure = views.Cure(
            "checked" if witness.is_the_witness_s_slip(compared, view.coup) else "call"
        )
        if cure.do == "call" and (card := witness.missed_by_the_shoe(compared, view.coup)):
            cure = views.Cure("card", card, compared.agreed + 1)
    return views.WitnessView(*link, *compared, cure)


def _rescan(state: State) -> views.Rescan | None:
    move = rescan_of(state.slots)
    return move and views.Rescan(state.slots[move[0]].card, move[0] + 1, move[1] + 1)


def _undoing(state: State) -> views.Undoing | None:
    if (index := last_by_hand(state.slots)) is None:
        return None
    return views.Undoing(state.slots[index].card, bool(state.slots[index].moved))


def _approval(state: State, view: Survey) -> views.Approval | None:
    # Not asked for until the coup is whole, nor while the witness may yet bear it out.
    is_ready = view.coup.is_complete and (view.witness is None or view.witness.agreement == "level")
    if not (is_ready and needs_approval(state, view)):
        return None
    as_read = views.past_coup(state.coup, 0, tuple(state.scrutiny.as_read))
    now = views.past_coup(state.coup, 0, view.coup.cards)
    return views.Approval(tuple(state.scrutiny.judgements), as_read, now)


def _in_units(state: State, cents_of: Callable[[Books], int]) -> int:
    """A sum over every casino and currency, as if in the table's own."""
    rules, books = state.rules, state.money.books.items()
    own = rules.unit_of("")
    return sum(cents_of(each) * own // rules.unit_of(name) for name, each in books)


def _stakes(state: State) -> dict[Chance, int]:
    backed = {on for books in state.money.books.values() for on, cents in books.on.items() if cents}
    return {
        payoff.on: _in_units(state, lambda books: books.on.get(payoff.on, 0))  # noqa: B023
        for payoff in state.money.pay_table.payoffs
        if payoff.on in backed
    }


def _takings(state: State) -> Takings:
    players = sum(books.takings.players for books in state.money.books.values())
    staked = _in_units(state, lambda books: books.takings.staked)
    return Takings(players, staked, _in_units(state, lambda books: books.takings.paid))


def _recent(state: State) -> tuple[views.PastCoup, ...]:
    return tuple(views.past_coup(each.coup, each.revision, each.cards) for each in state.recent)


def _place(verdict: Verdict, *, completes_row: bool = False) -> views.Place:
    slot = verdict.slot
    return views.Place(slot.card, slot.source, verdict.place, verdict.doubt, completes_row)


def _felt(state: State, view: Survey) -> tuple[views.Place, ...]:
    if state.stage == "proving":
        return tuple(map(_place, view.felt[-PROOF_CARDS_SHOWN:]))
    coup = view.coup
    ends = {"black": (), "red": (len(coup.black),), None: (len(coup.black), len(coup.cards))}
    row_ends = ends[coup.row_in_play]
    return tuple(_place(each, completes_row=n in row_ends) for n, each in enumerate(view.felt, 1))


def _hold(core: Core, hold: Hold) -> views.HoldView:
    state, view = core.state, core.view
    match hold:
        case "unread_card":
            return views.HoldView(hold, tuple(view.cards(doubt="unread")))
        case "suspected_repeat":
            return views.HoldView(hold, tuple(view.cards(doubt="repeat")))
        case "stray_card":
            return views.HoldView(hold, tuple(view.cards(place="stray")))
        case "impossible_card":
            cards = (*view.cards(doubt="impossible"), *overdrawn(state.gone))
            cause = "too_many" if view.cards_out > SHOE_SIZE else "seventh_copy"
            if state.tag_again:
                cards, cause = cards or (state.tag_again,), "tag_again"
            return views.HoldView(hold, cards, cause)
        case "witness_disagrees":
            assert view.witness is not None
            return views.HoldView(hold, view.witness.cards, view.witness.agreement)
        case "no_picture":
            fault = core.camera.fault if core.camera else None
            return views.HoldView(hold, cause=fault or state.picture.lost or "")
        case "check_cards":
            return views.HoldView(hold, cause=state.check_cause or "")
        case "supervisor_called":
            return views.HoldView(hold, cause=state.call_cause or "")


def _call(state: State, view: Survey) -> str:
    coup = view.coup
    if view.phase == "betting":
        return calls.BETTING_OPENS
    if view.phase == "dealt":
        return calls.result_call(coup.outcome)
    if view.phase == "dealing" and coup.row_in_play == "red":
        return calls.row_call(coup.black_total)
    if view.phase == "dealing":
        return calls.BETTING_CLOSES
    finished = view.phase == "idle" and not state.shoe_in_use and not state.shoe_ended
    return calls.SHOE_FINISHED if finished else ""


def _countdown_ms(state: State, now: int) -> int | None:
    if state.stage != "betting":
        return None
    return state.frozen_ms if state.deadline is None else max(0, state.deadline - now)


def _proving(state: State) -> views.Proving | None:
    if state.stage != "proving":
        return None
    scanned = sum(slot.card != UNREAD and not slot.repeat for slot in state.felt)
    expected = expected_in_proof(state, state.proof_scope).total()
    return views.Proving(state.proof_scope, scanned, expected)
