"""The journal's events in plain words, for a coup's timeline and the log of significant events."""

from typing import Final

from croupier.alarms.wording import money
from croupier.archive.sentences import result
from croupier.archive.sentences import sentence as sentence
from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.table import events as ev
from croupier.table.commands import WALLET
from croupier.wire.queries.replies import Change, Topic

_TOPICS: Final[dict[Topic, tuple[type[ev.Event], ...]]] = {
    "sign_in": (ev.SignInTried, ev.StaffLocked),
    "staff": (
        ev.RosterChanged,
        ev.RolesClashed,
        ev.DutyTaken,
        ev.HandedOver,
        ev.CommandRefused,
        ev.MessageSent,
        ev.MessageCleared,
        ev.Signalled,
        ev.SignalAnswered,
    ),
    "settings": (
        ev.SettingsChanged,
        ev.PayTableSet,
        ev.ManualSet,
        ev.ApresSwitchedOff,
        ev.WitnessSet,
        ev.PictureSet,
    ),
    "table": (
        ev.Started,
        ev.TookOver,
        ev.JournalResumed,
        ev.ReplicaRefilled,
        ev.ReplicaAbandoned,
        ev.ChildHung,
        ev.PublisherReported,
        ev.PublisherResumed,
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
        ev.Unattended,
        ev.Stalled,
        ev.ClipKept,
        ev.ClipDropped,
        ev.ClipLost,
        ev.ClipSpaceLow,
        ev.ClipsDelayed,
        ev.PictureLost,
        ev.PictureLive,
        ev.RecordingChanged,
    ),
    "reader": (ev.ReaderReported, ev.WitnessReported, ev.WitnessOverruled),
    "shoe": (ev.ShoeChanged, ev.ProofEnded),
    "correction": (ev.Voided, ev.FeltCorrected, ev.Revised, ev.Noted, ev.Approved),
    "account": (
        ev.Adjusted,
        ev.PrisonCleared,
        ev.Blocked,
        ev.Disputed,
        ev.DisputeAnswered,
        ev.Muted,
        ev.ChatErasureOrdered,
    ),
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


def written(event: ev.Event) -> str:
    """What a person wrote with the event."""
    match event:
        case ev.Noted() | ev.Disputed() | ev.DisputeAnswered() | ev.MessageSent() | ev.Signalled():
            return event.text
        case ev.AlarmAcknowledged():
            return event.note
        case ev.Voided() | ev.Amended() | ev.Adjusted() | ev.Blocked() | ev.AccountsReconciled():
            return event.reason
        case ev.Muted() | ev.PaymentWrittenOff() | ev.PrisonCleared():
            return event.reason
    return ""


def changes(event: ev.Event, language: str = ENGLISH) -> tuple[Change, ...]:
    of_cards = Phrase("cards")(language)
    match event:
        case ev.SettingsChanged():
            return tuple(
                Change(key, (before or "")[:500], event.settings.get(key, "")[:500])
                for key, before in event.before.items()
            )
        case ev.Amended():
            cards = Change(of_cards, " ".join(event.before), " ".join(event.cards))
            if isinstance(event, ev.FeltCorrected):
                return (cards,)
            results = result(event.before, language), result(event.cards, language)
            return cards, Change(Phrase("result")(language), *results)
        case ev.Voided(cards=dealt) if dealt:
            return (Change(of_cards, " ".join(dealt), ""),)
        case ev.Adjusted():
            balances = money(event.balance - event.cents, language), money(event.balance, language)
            return (Change(Phrase("balance")(language), *balances),)
    return ()
