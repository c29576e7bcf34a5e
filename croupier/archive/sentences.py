"""One plain sentence for each of the journal's events, in any of the staff's languages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from croupier.alarms import clips, flags, picture, processes, staffing
from croupier.alarms.casinos import payment_in_words
from croupier.alarms.wording import money, proof_in_words
from croupier.game.bets import Bet
from croupier.game.cards import UNREAD, Card
from croupier.locales import ENGLISH
from croupier.locales.bet_names import bet_name
from croupier.locales.formats import format_count, format_units
from croupier.locales.phrases import Phrase, Plural
from croupier.table import events as ev
from croupier.table.state import Hold
from croupier.wire.accounts import in_words
from croupier.wire.views import past_coup

_HOLDS: Final[dict[Hold, Phrase]] = {
    "unread_card": Phrase("an unread card"),
    "suspected_repeat": Phrase("a suspected repeat"),
    "impossible_card": Phrase("an impossible card"),
    "stray_card": Phrase("a stray card"),
    "check_cards": Phrase("a check of the cards"),
    "supervisor_called": Phrase("the supervisor"),
    "witness_disagrees": Phrase("a disagreement with the witness"),
    "no_picture": Phrase("the lack of a picture"),
}
_CAUSES: Final = {
    "restart": Phrase("the table restarted"),
    "link_lost": Phrase("the link to the reader was lost"),
    "corrupt": Phrase("a frame was corrupt or missing"),
    "journal_stop": Phrase("the journal had stopped"),
    "overflow": Phrase("too many cards were read"),
    "cancelled": Phrase("the croupier cancelled it"),
    "supervisor": Phrase("a supervisor voided it"),
    "out_of_cards": Phrase("the shoe ran out of cards"),
    "restored": Phrase("the table was restored from a backup"),
    "wrong_pin": Phrase("the name or the PIN was wrong"),
    "locked": Phrase("the account is locked"),
    "disabled": Phrase("the account is disabled"),
}
_READER_NEWS: Final = {
    "corrupt": Phrase("The reader sent something corrupt."),
    "cut": Phrase("The reader reported the cut card."),
    "notice": Phrase("The reader sent a notice."),
    "online": Phrase("The reader came online."),
    "offline": Phrase("The reader went offline."),
}
_WITNESS_NEWS: Final = {
    "corrupt": Phrase("The witness sent something corrupt."),
    "cut": Phrase("The witness reported the cut card."),
    "notice": Phrase("The witness sent a notice."),
    "online": Phrase("The witness came online."),
    "offline": Phrase("The witness went offline."),
}
_OF_THE_ROSTER: Final = {
    phrase.text: phrase
    for phrase in (
        Phrase("not on the staff"),
        Phrase("croupier"),
        Phrase("supervisor"),
        Phrase("disabled"),
        Phrase("active"),
        Phrase("locked"),
        Phrase("PIN"),
    )
}
_PLAIN: Final[dict[type[ev.Event], Phrase]] = {
    ev.SettingsChanged: Phrase("The settings changed."),
    ev.TableClosed: Phrase("The table closed."),
    ev.TableOpened: Phrase("The table opened."),
    ev.ReplicaRefilled: Phrase("The replica was to be filled again, as no spare had taken over."),
    ev.ReplicaAbandoned: Phrase("The replica was abandoned, and could not be told so."),
    ev.AccountsReconciled: Phrase("The accounts were declared reconciled."),
    ev.ApresSwitchedOff: Phrase("Après bets were switched off for the rest of the shoe."),
    ev.CardsChecked: Phrase("The cards were checked against the screen."),
    ev.PlayResumed: Phrase("Play was resumed."),
    ev.LastBetsCalled: Phrase("Last bets were called."),
    ev.Closed: Phrase("Betting closed."),
    ev.FeltCorrected: Phrase("The cards of the coup in play were corrected."),
    ev.Noted: Phrase("A note was added."),
    ev.PaymentsHeld: Phrase("After the restore, every unpaid payment was held for a supervisor."),
    ev.WitnessLagged: Phrase("One of the two readers stayed ahead of the other for too long."),
    ev.MessageSent: Phrase("A message was put on the console."),
    ev.SignalAnswered: Phrase("The quiet call was answered."),
}


@dataclass(frozen=True)
class _Translator:
    language: str

    def __call__(self, text: str, /, **values: object) -> str:
        """It must be named `tr`, and `text` be a literal, for the catalogue to have it."""
        return Phrase(text)(self.language, **values)


def sentence(event: ev.Event, language: str = ENGLISH) -> str:
    """What a driver, a casino or the table wrote into the event is quoted as it was written."""
    if type(event) in _PLAIN:
        return _PLAIN[type(event)](language)
    if text := clips.in_words(event, language):
        return text
    tr = _Translator(language)
    for of in (
        _of_cards,
        _of_second_eyes,
        _of_coup,
        _of_table,
        _of_staff,
        _of_players,
        _of_casinos,
    ):
        if text := of(event, tr):
            return text.strip()
    return ev.kind_of(type(event)).replace("_", " ").capitalize() + "."


def result(cards: tuple[Card, ...], language: str) -> str:
    tr, coup = _Translator(language), past_coup(0, 0, cards)
    if not cards:
        return tr("void")
    return tr(
        "Black {black}, Red {red}: {call}",
        black=coup.black_total,
        red=coup.red_total,
        call=coup.call,
    )


def _cause(cause: str, tr: _Translator) -> str:
    return _CAUSES[cause](tr.language) if cause in _CAUSES else cause


def _cards(cards: Iterable[Card], tr: _Translator) -> str:
    return " ".join(cards) or tr("no card")


def _chance(on: str, tr: _Translator) -> str:
    return on if tr.language == ENGLISH else bet_name(on, tr.language)


def _bets(bets: Iterable[Bet], tr: _Translator) -> str:
    def one(bet: Bet) -> str:
        on = _chance(bet.on, tr) + (f" {bet.total}" if bet.total else "")
        text = tr("{money} on {chance}", money=money(bet.stake, tr.language), chance=on)
        if bet.insured:
            return tr("{bet} (insured)", bet=text)
        return tr("{bet} (prison)", bet=text) if bet.prison else text

    return ", ".join(map(one, bets))


def _of_cards(event: ev.Event, tr: _Translator) -> str | None:
    match event:
        case ev.CardRead(card=card) if card == UNREAD:
            failed = tr("The reader failed to read a card.")
            return (
                (event.detail or failed) if tr.language == ENGLISH else f"{failed} {event.detail}"
            )
        case ev.CardRead(card=card, seen_before=True):
            return tr("{card} was read, but that very card had left this shoe already.", card=card)
        case ev.CardRead(card=card, repeat=True):
            return tr("{card} was read, perhaps twice.", card=card)
        case ev.CardRead(card=card):
            return tr("{card} was read.", card=card)
        case ev.CardDrawn(card=card):
            return tr("{card} was drawn from the virtual shoe.", card=card)
        case ev.CardKeyed(card=card, names=True):
            return tr("The unread card was keyed in as {card}.", card=card)
        case ev.CardKeyed(card=card):
            return tr("{card} was keyed in at place {place}.", card=card, place=event.index + 1)
        case ev.KeyingUndone(card=card):
            return tr("The keying of {card} was undone.", card=card)
        case ev.CardRescanned(card=card):
            return tr("{card} was the unread card, scanned again.", card=card)
        case ev.RescanUndone(card=card):
            return tr(
                "The rescan was undone, and {card} went back to where it was read.", card=card
            )
        case ev.DoubtDismissed(card=card) if card == UNREAD:
            return tr("The failed read was dismissed: no card had left the shoe.")
        case ev.DoubtDismissed(card=card):
            return tr("The repeat of {card} was dismissed: no card had left the shoe.", card=card)
        case ev.RepeatCounted(card=card):
            return tr("The repeat of {card} was counted as a card.", card=card)
        case ev.Burned(cards=cards, opening=True):
            return tr("Burned to open the shoe: {cards}.", cards=_cards(cards, tr))
        case ev.Burned(cards=cards):
            return tr("Burned: {cards}.", cards=_cards(cards, tr))
        case ev.ReaderReported():
            return f"{_READER_NEWS[event.news](tr.language)} {event.detail}"
    return None


def _of_second_eyes(event: ev.Event, tr: _Translator) -> str | None:
    match event:
        case ev.WitnessRead(card=card):
            if card == UNREAD:
                read = tr("The witness failed to read a card")
            else:
                read = tr("The witness read {card}", card=card)
            doubts = [tr("perhaps twice")] * event.repeat
            doubts += [tr("which was not compared")] * (not event.compared)
            return ", ".join([read, *doubts]) + "."
        case ev.WitnessReported():
            return f"{_WITNESS_NEWS[event.news](tr.language)} {event.detail}"
        case ev.WitnessOverruled():
            return tr(
                "The felt was said to have {felt}, where the witness had {seen}.",
                felt=_cards(event.cards, tr),
                seen=_cards(event.seen, tr),
            )
        case ev.WitnessSet(on=True):
            return tr("The witness was switched on.")
        case ev.WitnessSet():
            return tr("The witness was switched off.")
        case ev.PictureLost():
            return f"{picture.loss_in_words(event, tr.language)} {event.detail}"
        case ev.PictureLive():
            return tr("The picture came back.") if event.after_loss else tr("The camera was live.")
        case ev.RecordingChanged(on=True):
            return tr("The picture was being recorded again.")
        case ev.RecordingChanged():
            return picture.UNRECORDED(tr.language)
        case ev.PictureSet(on=True):
            return tr("The picture was required again.")
        case ev.PictureSet():
            return tr("The table was allowed to deal without its picture.")
        case ev.Approved():
            return tr(
                "The croupier's judgements were approved, with the cards {cards}.",
                cards=" ".join(event.cards),
            )
        case ev.Flagged():
            return tr("An alarm was raised: {title}", title=flags.title(event, tr.language))
    return None


def _of_coup(event: ev.Event, tr: _Translator) -> str | None:
    match event:
        case ev.Opened(coup=coup, shoe=shoe):
            return tr("Betting opened on coup {coup}, from shoe {shoe}.", coup=coup, shoe=shoe)
        case ev.HoldsChanged(holds=()):
            return tr("The hold was cleared.")
        case ev.HoldsChanged(holds=holds):
            causes = tr(" and ").join(_HOLDS[hold](tr.language) for hold in holds)
            return tr("The table was held for {causes}.", causes=causes)
        case ev.CheckRaised(cause=cause):
            return tr("The cards had to be checked: {cause}.", cause=_cause(cause, tr))
        case ev.SupervisorCalled(cause="pause"):
            return tr("The table was paused.")
        case ev.SupervisorCalled():
            return tr("The supervisor was called.")
        case ev.Confirmed():
            return tr("Confirmed. {result}.", result=result(event.cards, tr.language))
        case ev.Voided(coup=coup, cause=cause):
            return tr("Coup {coup} was void: {cause}.", coup=coup, cause=_cause(cause, tr))
        case ev.Revised(coup=coup, revision=revision, cards=()):
            return tr(
                "Coup {coup} was voided, as revision {revision}.", coup=coup, revision=revision
            )
        case ev.Revised(coup=coup, revision=revision):
            return tr(
                "Coup {coup} was corrected, as revision {revision}.", coup=coup, revision=revision
            )
    return None


def _of_table(event: ev.Event, tr: _Translator) -> str | None:
    match event:
        case ev.Started():
            return tr("The table started, with release {version}.", version=event.version)
        case ev.TookOver(whole=True):
            return tr("The spare {name} took over, and nothing was lost.", name=event.writer)
        case ev.TookOver():
            return tr("The spare {name} took over. Play may have been lost.", name=event.writer)
        case ev.JournalResumed():
            return tr("The table went on after a stop. {cause}", cause=event.cause)
        case ev.ChildHung():
            return processes.hang_in_words(event, tr.language)
        case ev.PublisherReported():
            return processes.gone_in_words(event, tr.language)
        case ev.PublisherResumed():
            return tr("The publisher {name} was told to go on.", name=event.name)
        case ev.ClockStepped(by_ms=by_ms):
            seconds = format_units(round(abs(by_ms) / 100), 10, tr.language)
            if by_ms > 0:
                return tr("The clock jumped on by {seconds} s.", seconds=seconds)
            return tr("The clock jumped back by {seconds} s.", seconds=seconds)
        case ev.ManualSet(on=True):
            return tr("Manual mode was switched on.")
        case ev.ManualSet():
            return tr("Manual mode was switched off.")
        case ev.ClosingAsked(on=True):
            return tr("The table was to close after this coup.")
        case ev.ClosingAsked():
            return tr("The table was no longer to close after this coup.")
        case ev.Restored(epoch=epoch):
            return tr("The table was restored from a backup, and began epoch {epoch}.", epoch=epoch)
        case ev.PayTableSet(pay_table=pay_table):
            return tr(
                "From coup {coup}, bets pay to one: {pays}; insurance costs {percent}%.",
                coup=event.first_coup,
                pays=", ".join(f"{_chance(each.on, tr)} {each.pays}" for each in pay_table.payoffs),
                percent=pay_table.premium_percent,
            )
        case ev.Renumbered():
            return tr("The next coup was given the number {coup}.", coup=event.next_coup)
        case ev.ShoeChanged(shoe=shoe, decks=decks) if decks:
            return tr("Shoe {shoe} was started, with the decks {decks}.", shoe=shoe, decks=decks)
        case ev.ShoeChanged(shoe=shoe):
            return tr("Shoe {shoe} was started.", shoe=shoe)
        case ev.ProofEnded():
            return " ".join(proof_in_words(event.proof, tr.language))
        case ev.Unattended(on=True):
            return tr(
                "The table had been open with no croupier for {lapse}.",
                lapse=_lapse(event.lasted_ms, tr),
            )
        case ev.Unattended():
            return tr("The table was no longer open with no croupier.")
        case ev.Stalled(on=True):
            return tr("Play had not moved on for {lapse}.", lapse=_lapse(event.lasted_ms, tr))
        case ev.Stalled():
            return tr("The table was no longer stalled.")
    return None


def _lapse(ms: int, tr: _Translator) -> str:
    seconds = ms // 1000
    return f"{seconds} s" if seconds < 120 else f"{format_count(seconds // 60, tr.language)} min"


def _roster_words(listing: str, tr: _Translator) -> str:
    return re.sub("|".join(_OF_THE_ROSTER), lambda m: _OF_THE_ROSTER[m[0]](tr.language), listing)


def _of_staff(event: ev.Event, tr: _Translator) -> str | None:
    match event:
        case ev.SignInTried(name=name, refusal=refusal, address=address):
            origin = " " + tr("from {address}", address=address) if address else ""
            if refusal is None:
                return tr("{name} signed in{origin}.", name=name, origin=origin)
            return tr(
                "A sign-in as {name}{origin} was refused: {cause}.",
                name=name,
                origin=origin,
                cause=_cause(refusal, tr),
            )
        case ev.StaffLocked(name=name):
            return tr("Wrong PINs locked {name} out for a time.", name=name)
        case ev.RosterChanged():
            parts = (change.rpartition(": ") for change in event.changes)
            changes = "; ".join(name + colon + _roster_words(how, tr) for name, colon, how in parts)
            return tr("The staff changed: {changes}.", changes=changes[:5_000])
        case ev.RolesClashed():
            return tr(
                "{name} was a {had} here, and took the studio's role of {role}.",
                name=event.name,
                had=_roster_words(event.had, tr),
                role=_roster_words(event.role, tr),
            )
        case ev.DutyTaken(croupier=name, handed_over=True):
            return tr("The table was handed over to {name}.", name=name)
        case ev.DutyTaken(croupier=name):
            return tr("{name} went on duty.", name=name)
        case ev.HandedOver(croupier=name, relieved=relieved, coup=coup):
            return tr(
                "{name} relieved {relieved} in coup {coup}.",
                name=name,
                relieved=relieved,
                coup=coup,
            )
        case ev.MessageCleared(read=True):
            return tr("The croupier read the message.")
        case ev.MessageCleared():
            return tr("The message was taken down.")
        case ev.Signalled():
            return staffing.call_in_words(event, tr.language)
        case ev.CommandRefused(command=command, code=code):
            code = code.replace("_", " ") if tr.language == ENGLISH else code
            return tr("The command {command} was refused ({code}).", command=command, code=code)
        case ev.AlarmAcknowledged():
            return tr("The alarm {key} was acknowledged.", key=event.alarm)
    return None


def _of_players(event: ev.Event, tr: _Translator) -> str | None:
    player = in_words(getattr(event, "player", ""))
    match event:
        case ev.Disputed(coup=coup):
            return tr("{player} queried coup {coup}.", player=player, coup=coup)
        case ev.DisputeAnswered(coup=coup, verdict="upheld"):
            return tr("The query of coup {coup} by {player} was upheld.", player=player, coup=coup)
        case ev.DisputeAnswered(coup=coup):
            return tr(
                "The query of coup {coup} by {player} was rejected.", player=player, coup=coup
            )
        case ev.NoticeSeen():
            return tr("{player} saw a notice.", player=player)
        case ev.Adjusted():
            return tr(
                "The balance of {player} was adjusted by {money}.",
                player=player,
                money=money(event.cents, tr.language),
            )
        case ev.PrisonCleared():
            return tr(
                "{money} of {player} was taken out of prison, having left it before the restore.",
                player=player,
                money=money(event.stakes, tr.language),
            )
        case ev.Muted(on=True):
            return tr("{player} was muted.", player=player)
        case ev.Muted():
            return tr("{player} was unmuted.", player=player)
        case ev.ChatErasureOrdered():
            return tr("The chat of {player} was ordered to be erased.", player=player)
        case ev.Blocked(on=True):
            return tr("{player} was blocked.", player=player)
        case ev.Blocked():
            return tr("{player} was unblocked.", player=player)
        case ev.SlipAccepted(bets=()):
            return tr("{player} withdrew.", player=player)
        case ev.SlipAccepted(bets=bets):
            return tr("{player} placed {bets}.", player=player, bets=_bets(bets, tr))
        case ev.SlipRefused(code=code, message=message):
            return tr(
                "A slip from {player} was refused ({code}): {message}",
                player=player,
                code=code,
                message=message,
            )
        case ev.SlipAwaited(bets=()):
            return tr("{player} asked to withdraw.", player=player)
        case ev.SlipAwaited(bets=bets):
            return tr("{player} asked to place {bets}.", player=player, bets=_bets(bets, tr))
    return None


def _of_casinos(event: ev.Event, tr: _Translator) -> str | None:
    payment = payment_in_words(event.payment, tr.language) if hasattr(event, "payment") else ""
    match event:
        case ev.PaymentsOrdered(payments=(first, *others)):
            ordered = tr(
                "A {payment} was ordered, in round {round}",
                payment=payment_in_words(first, tr.language),
                round=first.round,
            )
            more = Plural("{first}, and {count} more", "{first}, and {count} more")
            return (
                more(tr.language, first=ordered, count=len(others)) if others else ordered
            ) + "."
        case ev.PaymentMade():
            return tr("The {payment} was made.", payment=payment)
        case ev.PaymentRefused(cause="unanswered"):
            return tr("The {payment} went unanswered.", payment=payment) + f" {event.message}"
        case ev.PaymentRefused():
            return tr("The {payment} was refused.", payment=payment) + f" {event.message}"
        case ev.PaymentRetried():
            return tr("The {payment} was to be sent again.", payment=payment)
        case ev.PaymentWrittenOff():
            return tr("The {payment} was written off.", payment=payment)
        case ev.DifferenceNetted():
            return tr(
                "A correction of coup {coup} for {player} was set against one that the casino"
                " never made, which left {money}.",
                coup=event.coup,
                player=in_words(event.player),
                money=money(event.cents, tr.language),
            )
        case ev.CasinoReported(casino=casino, fault=fault) if fault:
            return tr("The wallet of {casino} began to fail: {fault}", casino=casino, fault=fault)
        case ev.CasinoReported(casino=casino):
            return tr("The wallet of {casino} recovered.", casino=casino)
        case ev.Surrendered(surrenders=(only,)):
            return tr(
                "{player} surrendered for half the stakes in prison up to coup {coup}.",
                player=in_words(only.player),
                coup=event.up_to,
            )
        case ev.Surrendered(surrenders=surrenders):
            return tr(
                "{number} casinos' players surrendered for half the stakes in prison"
                " up to coup {coup}.",
                number=len(surrenders),
                coup=event.up_to,
            )
    return None
