"""The journal's events in plain words, for a coup's timeline and the log of significant events."""

from collections.abc import Iterable
from typing import Final

from croupier.alarms import flags
from croupier.alarms.casinos import payment_in_words
from croupier.alarms.wording import money, proof_in_words
from croupier.game.bets import Bet
from croupier.game.cards import UNREAD, Card
from croupier.table import events as ev
from croupier.table.commands import WALLET
from croupier.table.state import Hold
from croupier.wire.accounts import in_words
from croupier.wire.queries.replies import Change, Topic
from croupier.wire.views import past_coup

_TOPICS: Final[dict[Topic, tuple[type[ev.Event], ...]]] = {
    "sign_in": (ev.SignInTried,),
    "staff": (ev.RosterChanged, ev.DutyTaken, ev.CommandRefused),
    "settings": (
        ev.SettingsChanged,
        ev.PayTableSet,
        ev.ManualSet,
        ev.ApresSwitchedOff,
        ev.WitnessSet,
    ),
    "table": (
        ev.Started,
        ev.JournalResumed,
        ev.ClockStepped,
        ev.TableClosed,
        ev.TableOpened,
        ev.Restored,
        ev.Renumbered,
        ev.AccountsReconciled,
        ev.SupervisorCalled,
        ev.PlayResumed,
        ev.CheckRaised,
        ev.CardsChecked,
    ),
    "reader": (ev.ReaderReported, ev.WitnessReported, ev.WitnessOverruled),
    "shoe": (ev.ShoeChanged, ev.ProofEnded),
    "correction": (ev.Voided, ev.FeltCorrected, ev.Revised, ev.Noted, ev.Approved),
    "account": (ev.Adjusted, ev.Blocked, ev.Disputed),
    "alarm": (ev.AlarmAcknowledged,),
    "casino": (
        ev.CasinoReported,
        ev.PaymentsOrdered,
        ev.PaymentMade,
        ev.PaymentRefused,
        ev.PaymentRetried,
        ev.PaymentWrittenOff,
        ev.PaymentsHeld,
        ev.DifferenceNetted,
        ev.Surrendered,
    ),
}
TOPIC_OF: Final = {kind: topic for topic, kinds in _TOPICS.items() for kind in kinds}
"""The kinds of event that may be significant."""

_HOLDS: Final[dict[Hold, str]] = {
    "unread_card": "an unread card",
    "suspected_repeat": "a suspected repeat",
    "impossible_card": "an impossible card",
    "stray_card": "a stray card",
    "check_cards": "a check of the cards",
    "supervisor_called": "the supervisor",
    "witness_disagrees": "a disagreement with the witness",
}
_CAUSES: Final = {
    "restart": "the table restarted",
    "link_lost": "the link to the reader was lost",
    "corrupt": "a frame was corrupt or missing",
    "journal_stop": "the journal had stopped",
    "overflow": "too many cards were read",
    "cancelled": "the croupier cancelled it",
    "supervisor": "a supervisor voided it",
    "out_of_cards": "the shoe ran out of cards",
    "restored": "the table was restored from a backup",
    "wrong_pin": "the name or the PIN was wrong",
    "locked": "the account is locked",
    "disabled": "the account is disabled",
}
_NEWS: Final = {
    "corrupt": "The reader sent something corrupt.",
    "cut": "The reader reported the cut card.",
    "notice": "The reader sent a notice.",
    "online": "The reader came online.",
    "offline": "The reader went offline.",
}
_PLAIN: Final[dict[type[ev.Event], str]] = {
    ev.SettingsChanged: "The settings changed.",
    ev.TableClosed: "The table closed.",
    ev.TableOpened: "The table opened.",
    ev.AccountsReconciled: "The accounts were declared reconciled.",
    ev.ApresSwitchedOff: "Après bets were switched off for the rest of the shoe.",
    ev.CardsChecked: "The cards were checked against the screen.",
    ev.PlayResumed: "Play was resumed.",
    ev.LastBetsCalled: "Last bets were called.",
    ev.Closed: "Betting closed.",
    ev.FeltCorrected: "The cards of the coup in play were corrected.",
    ev.Noted: "A note was added.",
    ev.PaymentsHeld: "After the restore, every unpaid payment was held for a supervisor.",
}


def topic_of(entry: ev.Entry) -> Topic | None:
    """None unless it is significant, which casinos' everyday payments are not."""
    match event := entry.event:
        case ev.PaymentMade() | ev.PaymentsOrdered() if entry.actor == WALLET.name:
            return None
        case ev.PaymentRefused() if event.payment.is_stake:
            return None
        case ev.Surrendered(surrenders=()):
            return None
    return TOPIC_OF.get(type(event))


def sentence(event: ev.Event) -> str:
    return (
        _PLAIN.get(type(event))
        or _of_cards(event)
        or _of_second_eyes(event)
        or _of_coup(event)
        or _of_table(event)
        or _of_people(event)
        or _of_casinos(event)
        or ev.kind_of(type(event)).replace("_", " ").capitalize() + "."
    )


def written(event: ev.Event) -> str:
    """What a person wrote with the event."""
    match event:
        case ev.Noted() | ev.Disputed():
            return event.text
        case ev.AlarmAcknowledged():
            return event.note
        case ev.Voided() | ev.Amended() | ev.Adjusted() | ev.Blocked() | ev.AccountsReconciled():
            return event.reason
        case ev.PaymentWrittenOff():
            return event.reason
    return ""


def changes(event: ev.Event) -> tuple[Change, ...]:
    match event:
        case ev.SettingsChanged():
            return tuple(
                Change(key, (before or "")[:500], event.settings.get(key, "")[:500])
                for key, before in event.before.items()
            )
        case ev.Amended():
            cards = Change("cards", " ".join(event.before), " ".join(event.cards))
            if isinstance(event, ev.FeltCorrected):
                return (cards,)
            return cards, Change("result", _result(event.before), _result(event.cards))
        case ev.Voided(cards=dealt) if dealt:
            return (Change("cards", " ".join(dealt), ""),)
        case ev.Adjusted():
            return (Change("balance", money(event.balance - event.cents), money(event.balance)),)
    return ()


def _result(cards: tuple[Card, ...]) -> str:
    coup = past_coup(0, 0, cards)
    return f"Black {coup.black_total}, Red {coup.red_total}: {coup.call}" if cards else "void"


def _bets(bets: Iterable[Bet]) -> str:
    return ", ".join(
        f"{money(bet.stake)} on {bet.on}"
        + (f" {bet.total}" if bet.total else "")
        + (" (insured)" if bet.insured else " (prison)" if bet.prison else "")
        for bet in bets
    )


def _of_cards(event: ev.Event) -> str | None:
    match event:
        case ev.CardRead(card=card) if card == UNREAD:
            return event.detail or "The reader failed to read a card."
        case ev.CardRead(card=card, seen_before=True):
            return f"{card} was read, but that very card had left this shoe already."
        case ev.CardRead(card=card):
            return f"{card} was read{', perhaps twice' if event.repeat else ''}."
        case ev.CardDrawn(card=card):
            return f"{card} was drawn from the virtual shoe."
        case ev.CardKeyed(card=card, names=True):
            return f"The unread card was keyed in as {card}."
        case ev.CardKeyed(card=card):
            return f"{card} was keyed in at place {event.index + 1}."
        case ev.KeyingUndone(card=card):
            return f"The keying of {card} was undone."
        case ev.CardRescanned(card=card):
            return f"{card} was the unread card, scanned again."
        case ev.RescanUndone(card=card):
            return f"The rescan was undone, and {card} went back to where it was read."
        case ev.DoubtDismissed(card=card):
            doubt = "The failed read" if card == UNREAD else f"The repeat of {card}"
            return f"{doubt} was dismissed: no card had left the shoe."
        case ev.RepeatCounted(card=card):
            return f"The repeat of {card} was counted as a card."
        case ev.Burned(cards=cards):
            return f"Burned: {' '.join(cards) or 'no card'}."
        case ev.ReaderReported():
            return f"{_NEWS[event.news]} {event.detail}".strip()
    return None


def _of_second_eyes(event: ev.Event) -> str | None:
    match event:
        case ev.WitnessRead(card=card):
            read = "failed to read a card" if card == UNREAD else f"read {card}"
            how = ", perhaps twice" * event.repeat + ", which was not compared" * (
                not event.compared
            )
            return f"The witness {read}{how}."
        case ev.WitnessReported():
            return (
                f"{_NEWS[event.news].replace('The reader', 'The witness')} {event.detail}".strip()
            )
        case ev.WitnessLagged():
            return "One of the two readers stayed ahead of the other for too long."
        case ev.WitnessOverruled():
            felt, seen = (" ".join(cards) or "no card" for cards in (event.cards, event.seen))
            return f"The felt was said to have {felt}, where the witness had {seen}."
        case ev.WitnessSet():
            return f"The witness was switched {'on' if event.on else 'off'}."
        case ev.Approved():
            return (
                f"The croupier's judgements were approved, with the cards {' '.join(event.cards)}."
            )
        case ev.Flagged():
            return f"An alarm was raised: {flags.title(event)}"
    return None


def _of_coup(event: ev.Event) -> str | None:
    match event:
        case ev.Opened():
            return f"Betting opened on coup {event.coup}, from shoe {event.shoe}."
        case ev.HoldsChanged(holds=holds):
            held_for = " and ".join(_HOLDS[hold] for hold in holds)
            return f"The table was held for {held_for}." if holds else "The hold was cleared."
        case ev.CheckRaised(cause=cause):
            return f"The cards had to be checked: {_CAUSES.get(cause, cause)}."
        case ev.SupervisorCalled(cause=cause):
            return "The table was paused." if cause == "pause" else "The supervisor was called."
        case ev.Confirmed():
            return f"Confirmed. {_result(event.cards)}."
        case ev.Voided():
            return f"Coup {event.coup} was void: {_CAUSES[event.cause]}."
        case ev.Revised():
            done = "corrected" if event.cards else "voided"
            return f"Coup {event.coup} was {done}, as revision {event.revision}."
    return None


def _of_table(event: ev.Event) -> str | None:
    match event:
        case ev.Started():
            return f"The table started, with release {event.version}."
        case ev.JournalResumed():
            return f"The table went on after a stop. {event.cause}"
        case ev.ClockStepped(by_ms=by_ms):
            return (
                f"The clock jumped {'on' if by_ms > 0 else 'back'} by {abs(by_ms) / 1000:,.1f} s."
            )
        case ev.ManualSet():
            return f"Manual mode was switched {'on' if event.on else 'off'}."
        case ev.ClosingAsked():
            return f"The table was {'' if event.on else 'no longer '}to close after this coup."
        case ev.Restored():
            return f"The table was restored from a backup, and began epoch {event.epoch}."
        case ev.PayTableSet(pay_table=pay_table):
            pays = ", ".join(f"{each.on} {each.pays}" for each in pay_table.payoffs)
            insurance = f"insurance costs {pay_table.premium_percent}%"
            return f"From coup {event.first_coup}, bets pay to one: {pays}; {insurance}."
        case ev.Renumbered():
            return f"The next coup was given the number {event.next_coup}."
        case ev.ShoeChanged():
            return f"Shoe {event.shoe} was started."
        case ev.ProofEnded():
            return " ".join(proof_in_words(event.proof))
    return None


def _of_people(event: ev.Event) -> str | None:
    match event:
        case ev.SignInTried(name=name, refusal=refusal):
            origin = f" from {event.address}" if event.address else ""
            if refusal is None:
                return f"{name} signed in{origin}."
            return f"A sign-in as {name}{origin} was refused: {_CAUSES.get(refusal, refusal)}."
        case ev.RosterChanged():
            return f"The staff changed: {'; '.join(event.changes)[:5_000]}."
        case ev.DutyTaken():
            return f"{event.croupier} went on duty."
        case ev.CommandRefused():
            return f"The command {event.command} was refused ({event.code.replace('_', ' ')})."
        case ev.AlarmAcknowledged():
            return f"The alarm {event.alarm} was acknowledged."
        case ev.Disputed():
            return f"{in_words(event.player)} queried coup {event.coup}."
        case ev.Adjusted():
            return f"The balance of {in_words(event.player)} was adjusted by {money(event.cents)}."
        case ev.Blocked():
            return f"{in_words(event.player)} was {'blocked' if event.on else 'unblocked'}."
        case ev.SlipAccepted(bets=bets):
            return (
                f"{in_words(event.player)} placed {_bets(bets)}."
                if bets
                else f"{in_words(event.player)} withdrew."
            )
        case ev.SlipRefused():
            return (
                f"A slip from {in_words(event.player)} was refused ({event.code}): {event.message}"
            )
    return None


def _of_casinos(event: ev.Event) -> str | None:
    match event:
        case ev.SlipAwaited(bets=bets):
            asked = f"place {_bets(bets)}" if bets else "withdraw"
            return f"{in_words(event.player)} asked to {asked}."
        case ev.PaymentsOrdered(payments=(first, *others)):
            more = f", and {len(others)} more" if others else ""
            return f"A {payment_in_words(first)} was ordered, in round {first.round}{more}."
        case ev.PaymentMade():
            return f"The {payment_in_words(event.payment)} was made."
        case ev.PaymentRefused():
            how = "went unanswered" if event.cause == "unanswered" else "was refused"
            return f"The {payment_in_words(event.payment)} {how}. {event.message}".strip()
        case ev.PaymentRetried():
            return f"The {payment_in_words(event.payment)} was to be sent again."
        case ev.PaymentWrittenOff():
            return f"The {payment_in_words(event.payment)} was written off."
        case ev.DifferenceNetted():
            return (
                f"A correction of coup {event.coup} for {in_words(event.player)} was set against"
                f" one that the casino never made, which left {money(event.cents)}."
            )
        case ev.CasinoReported(fault=fault):
            news = f"began to fail: {fault}" if fault else "recovered."
            return f"The wallet of {event.casino} {news}"
        case ev.Surrendered(surrenders=surrenders):
            few = len(surrenders) == 1
            who = in_words(surrenders[0].player) if few else f"{len(surrenders)} casinos' players"
            return f"{who} surrendered for half the stakes in prison up to coup {event.up_to}."
    return None
