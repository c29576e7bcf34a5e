"""What staff, players and the operator may ask of the table."""

import sys
from functools import reduce
from operator import or_
from typing import Annotated, Any, ClassVar, Final, Literal, TypeAlias, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.game.cards import SHOE_SIZE, Card
from croupier.locales.phrases import Phrase
from croupier.money.accounts import account_key
from croupier.table.events import Verdict
from croupier.table.state import Scope, SignalReason, StaffRole

Role: TypeAlias = Literal["croupier", "supervisor", "operator", "player", "system"]

MAX_CENTS: Final = 10**13
"""Far below 2**53, so that every sum is exact in a browser too."""
MAX_NAME: Final = 128
MAX_TEXT: Final = 500
MAX_LINE: Final = 200
MAX_DECKS_ID: Final = 32
MAX_SEATS: Final = 500

_ONE_LINE: Final = r"^[^\x00-\x1f\x7f]*$(?!\n)"

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_NAME, pattern=_ONE_LINE)]
AccountKey: TypeAlias = Annotated[
    str, Meta(min_length=1, max_length=2 * MAX_NAME, pattern=r"^[^\x00-\x1e\x7f]*$(?!\n)")
]
"""Only gateways send one. Everyone else gives a `Name`, and so cannot mean a casino's player."""
Text: TypeAlias = Annotated[str, Meta(max_length=MAX_TEXT)]
Line: TypeAlias = Annotated[str, Meta(max_length=MAX_LINE)]
DecksId: TypeAlias = Annotated[str, Meta(max_length=MAX_DECKS_ID, pattern=_ONE_LINE)]
Pin: TypeAlias = Annotated[str, Meta(max_length=MAX_NAME)]
Cents: TypeAlias = Annotated[int, Meta(ge=-MAX_CENTS, le=MAX_CENTS)]
Number: TypeAlias = Annotated[int, Meta(ge=1, le=10**12)]
Cards: TypeAlias = Annotated[tuple[Card, ...], Meta(max_length=SHOE_SIZE)]

_AMEND: Final = "--reason TEXT [--coup N] [--revision N] [--preview]"
_R = TypeVar("_R", bound="Request")


class Actor(Struct, frozen=True):
    name: str
    role: Role


SYSTEM: Final = Actor("(table)", "system")
READER: Final = Actor("(reader)", "system")
WITNESS: Final = Actor("(witness)", "system")
WALLET: Final = Actor("(wallet)", "system")
OPERATOR: Final = Actor("(operator)", "operator")
STUDIO: Final = Actor("(studio)", "system")


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    """A command or a query. Its class is its one declaration, from which `ctl` takes its grammar.

    The first line of its docstring is its help.
    """

    roles: ClassVar[tuple[Role, ...]] = ("supervisor",)
    usage: ClassVar[str] = ""
    """How it is typed, unless that is just its tag. `--an-option` fills the field `an_option`, and
    the arguments fill the other fields in order."""
    opposite: ClassVar[tuple[str, str] | None] = None
    """The name and the help of a twin in `ctl` that sends it with `on` false."""


def kinds_of(family: type[_R]) -> list[type[_R]]:
    """Those in its own module that are the base of no other, in the order that they are written."""
    classes = [it for it in vars(sys.modules[family.__module__]).values() if isinstance(it, type)]
    return [kind for kind in classes if issubclass(kind, family) and not kind.__subclasses__()]


def any_of(family: type[Request]) -> Any:
    """The union that a decoder needs."""
    return reduce(or_, kinds_of(family))


class Command(Request, frozen=True, tag_field="do"):
    roles: ClassVar[tuple[Role, ...]] = ("croupier", "supervisor")

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def needs_step(self) -> bool:
        """Whether it acts on the phase, cards or holds that its sender saw."""
        return True


class _Croupiers(Command, frozen=True):
    roles = ("croupier",)


class _Supervisors(Command, frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("supervisor",)


class _Anytime(_Supervisors, frozen=True):
    @property
    def needs_step(self) -> bool:
        return False


class Status(_Anytime, tag="status", frozen=True):
    """Show the table's state."""

    roles = ("croupier", "supervisor")


class NewShoe(Command, tag="new-shoe", frozen=True):
    """Start a freshly shuffled shoe."""

    usage = "new-shoe [--decks ID]"
    decks: DecksId | None = None
    """Which set of decks it is made of."""


class Burn(Command, tag="burn", frozen=True):
    """Take the stray cards out of play."""


class Prove(Command, tag="prove", frozen=True):
    """Scan all 312 cards, or those behind the cut."""

    usage = "prove [full|rest]"
    scope: Scope = "full"


class EndProof(Command, tag="end-proof", frozen=True):
    """End the scan, and tell what is missing or extra."""


class TakeOver(_Croupiers, tag="take-over", frozen=True):
    """Go on duty, between coups.

    Opening a coup does so too, unless the table was handed over.
    """


class HandOver(_Anytime, tag="hand-over", frozen=True):
    """Put another croupier on duty, even in mid-coup."""

    usage = "hand-over NAME"
    croupier: Name


class Open(_Croupiers, tag="open", frozen=True):
    """Open betting."""


class LastBets(_Croupiers, tag="last-bets", frozen=True):
    """Start a short countdown."""


class Close(_Croupiers, tag="close", frozen=True):
    """Close betting."""


class Cancel(_Croupiers, tag="cancel", frozen=True):
    """Void the coup before its first card."""


class Confirm(_Croupiers, tag="confirm", frozen=True):
    """Publish the result and settle the bets."""


class KeyCard(_Croupiers, frozen=True, tag="card"):
    """Name the first ??, or key in a card."""

    usage = "card CARD [--at N]"
    card: Card
    at: Number | None = None


class Undo(_Croupiers, tag="undo", frozen=True):
    """Take back the last card keyed in or rescanned."""


class Rescanned(_Croupiers, tag="rescanned", frozen=True):
    """Move the last card read to the place of the ??."""


class Dismiss(_Croupiers, tag="dismiss", frozen=True):
    """Say that no card left the shoe."""


class CountRepeat(_Croupiers, tag="count-repeat", frozen=True):
    """Count a suspected repeat as a card."""


class Checked(_Croupiers, tag="checked", frozen=True):
    """Say that the felt and the screen agree."""


class Call(_Anytime, tag="call", frozen=True):
    """Call the supervisor."""

    roles = ("croupier",)


class QuietCall(_Anytime, tag="signal", frozen=True):
    """Call the supervisor quietly, without holding the table."""

    usage = "signal relief|cards|reader|player|other [--text TEXT]"
    roles = ("croupier",)
    reason: SignalReason
    text: Line = ""


class DismissMessage(_Anytime, tag="dismiss-message", frozen=True):
    """Say that the pit's message has been read."""

    roles = ("croupier",)


class Amendment(_Supervisors, frozen=True, kw_only=True):
    reason: Text
    coup: Number | None = None
    revision: Number | None = None
    """The revision that the supervisor saw, for a coup that is over."""
    preview: bool = False
    """Answer with what would change, and change nothing."""

    @property
    def needs_step(self) -> bool:
        # The table checks the step itself if the named coup turns out to be in play.
        return self.coup is None and not self.preview


class Correct(Amendment, tag="correct", frozen=True, kw_only=True):
    """Give a coup's true cards."""

    usage = f"correct CARD… {_AMEND} [--burned CARD…] [--burn-rest]"
    cards: Cards
    burned: Cards = ()
    """Which of the cards that it drops did leave the shoe. The others were misread."""
    burn_rest: bool = False
    """Those of `cards` that come after the end of the coup are burned."""


class Void(Amendment, tag="void", frozen=True, kw_only=True):
    """Void a coup and return its stakes."""

    usage = f"void {_AMEND}"


class Manual(_Anytime, tag="manual", frozen=True):
    """Let the croupier key in every card."""

    usage = "manual on|off"
    on: bool


class SetWitness(_Anytime, tag="witness", frozen=True):
    """Deal without the witness, until it is back."""

    usage = "witness on|off"
    on: bool


class SetPicture(_Anytime, tag="picture", frozen=True):
    """Deal without the camera's picture, until it is back."""

    usage = "picture on|off"
    on: bool


class Approve(_Supervisors, tag="approve", frozen=True):
    """Agree to the croupier's judgements in the coup in play."""


class Pause(_Anytime, tag="pause", frozen=True):
    """Hold the table."""


class Resume(_Supervisors, tag="resume", frozen=True):
    """End a pause, or answer the croupier's call."""


class AnswerSignal(_Anytime, tag="answer-signal", frozen=True):
    """Answer the croupier's quiet call."""


class SendMessage(_Anytime, tag="message", frozen=True):
    """Put a line on the console, or with no text take it down."""

    usage = "message [TEXT…]"
    text: Line = ""


class CloseTable(_Anytime, tag="close-table", frozen=True):
    """Close after the coup in play."""


class OpenTable(_Anytime, tag="open-table", frozen=True):
    """Open the table again."""


class ApresOff(_Anytime, tag="apres-off", frozen=True):
    """Take no Après bets for the rest of the shoe."""


class Note(_Anytime, tag="note", frozen=True):
    """Add a note to a coup."""

    usage = "note COUP TEXT…"
    coup: Number
    text: Text


class Acknowledge(_Anytime, tag="acknowledge", frozen=True):
    """Sign off an alarm, by its key."""

    usage = "acknowledge ALARM [--note TEXT]"
    alarm: Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
    note: Text = ""


class ResumePublisher(_Anytime, tag="resume-publisher", frozen=True):
    """Have a publisher go on, after its receiver said that it was gone."""

    usage = "resume-publisher NAME"
    publisher: Line


class StaffCommand(_Anytime, frozen=True):
    """It concerns the staff list, which is outside the journal, so the staff port answers it."""


class ListStaff(StaffCommand, tag="staff", frozen=True):
    """List the staff."""


class AddStaff(StaffCommand, tag="add-staff", frozen=True):
    """Add someone to the staff."""

    usage = "add-staff NAME croupier|supervisor [--pin PIN]"
    person: Name
    role: StaffRole
    pin: Pin = ""


class EnableStaff(StaffCommand, tag="enable", frozen=True):
    """Let someone who was disabled sign in again."""

    usage = "enable NAME"
    opposite = "disable", "Sign someone out, and refuse their sign-ins."
    person: Name
    on: bool = True


class Unlock(StaffCommand, tag="unlock", frozen=True):
    """Lift the lock that wrong PINs have put on someone."""

    usage = "unlock NAME"
    person: Name


class ResetPin(StaffCommand, tag="reset-pin", frozen=True):
    """Give someone a new PIN."""

    usage = "reset-pin NAME [--pin PIN]"
    person: Name
    pin: Pin = ""


class SetRole(StaffCommand, tag="set-role", frozen=True):
    """Change someone's role."""

    usage = "set-role NAME croupier|supervisor"
    person: Name
    role: StaffRole


class Seated(_Anytime, tag="seated", frozen=True):
    """List the players at the table, with their stakes and net."""

    usage = "seated [--limit N] [--offset N]"
    limit: Annotated[int, Meta(ge=1, le=MAX_SEATS)] = 100
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0


class Adjust(_Anytime, tag="adjust", frozen=True):
    """Adjust a balance."""

    usage = "adjust ID PLAYER CENTS --reason TEXT"
    id: Name
    player: Name
    cents: Cents
    reason: Text


class Transfer(_Anytime, tag="transfer", frozen=True):
    """Pay in, or out if negative."""

    usage = "transfer ID PLAYER CENTS"
    roles = ("supervisor", "operator")
    id: Name
    player: Name
    cents: Cents


class CashOut(_Anytime, tag="cash-out", frozen=True):
    """Pay out the whole balance."""

    usage = "cash-out ID PLAYER"
    roles = ("supervisor", "operator")
    id: Name
    player: Name


class _OfAccount(_Anytime, frozen=True):
    player: Name

    @property
    def account(self) -> str:
        return named_account(self)


def named_account(request: Any) -> str:
    """The key of the account that a request's `player`, `casino` and `currency` name."""
    if (request.casino is None) != (request.currency is None):
        raise RefusedError(
            "bad_account", Phrase("Name both the casino and the currency, or neither.")
        )
    return account_key(
        request.player, request.casino, request.currency and request.currency.upper()
    )


class Block(_OfAccount, tag="block", frozen=True):
    """Refuse a player's bets."""

    usage = "block PLAYER [--reason TEXT] [--casino ID] [--currency CODE]"
    opposite = "unblock", "Take them again."
    roles = ("supervisor", "operator")
    on: bool = True
    reason: Text = ""
    casino: Name | None = None
    currency: Name | None = None


class Mute(_OfAccount, tag="mute", frozen=True):
    """Refuse a player's chat, and take it off the console."""

    usage = "mute PLAYER [--reason TEXT] [--casino ID] [--currency CODE]"
    opposite = "unmute", "Let them write again."
    on: bool = True
    reason: Text = ""
    casino: Name | None = None
    currency: Name | None = None


class EraseChat(_OfAccount, tag="erase-chat", frozen=True):
    """Erase all of a player's chat."""

    usage = "erase-chat PLAYER [--casino ID] [--currency CODE]"
    roles = ("supervisor", "operator")
    casino: Name | None = None
    currency: Name | None = None


class Balance(_OfAccount, tag="balance", frozen=True):
    """Show a player's account."""

    usage = "balance PLAYER [--casino ID] [--currency CODE]"
    roles = ("supervisor", "operator")
    casino: Name | None = None
    currency: Name | None = None


class Answer(_Anytime, tag="answer", frozen=True):
    """Answer a player's query of a coup. They read the text."""

    usage = "answer COUP PLAYER upheld|rejected --text TEXT [--casino ID] [--currency CODE]"
    coup: Number
    player: Name
    verdict: Verdict
    text: Text
    casino: Name | None = None
    currency: Name | None = None

    @property
    def account(self) -> str:
        return named_account(self)


class Retry(_Anytime, tag="retry", frozen=True):
    """Send a payment to its casino again, now."""

    usage = "retry ID"
    id: Name


class WriteOff(_Anytime, tag="write-off", frozen=True):
    """Give up a debt, or a payment that the casino refused."""

    usage = "write-off ID --reason TEXT"
    id: Name
    reason: Text


class MarkRound(_Anytime, tag="mark-round", frozen=True):
    """After a restore: say what the casino shows of a held round."""

    usage = "mark-round ROUND settled|rollback"
    round: Name
    mark: Literal["settled", "rollback"]


class ForgottenRound(_OfAccount, tag="forgotten-round", frozen=True):
    """After a restore: roll back bets that only the casino knows of."""

    usage = "forgotten-round PLAYER ROUND BET… --casino ID --currency CODE"
    round: Name
    bets: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=200)]
    casino: Name
    currency: Name


class ForgottenTransfer(_Anytime, tag="forgotten-transfer", frozen=True):
    """After a restore: enter a transfer that was made, so that a retry is not paid."""

    usage = "forgotten-transfer ID PLAYER CENTS"
    id: Name
    player: Name
    cents: Cents


class ClearPrison(_Anytime, tag="clear-prison", frozen=True):
    """After a restore: take out stakes that had left prison, and credit what came back."""

    usage = "clear-prison PLAYER CENTS --reason TEXT"
    player: Name
    cents: Cents
    reason: Text


class Renumber(_Anytime, tag="renumber", frozen=True):
    """After a restore: give the next coup's number."""

    usage = "renumber COUP"
    coup: Number


class Reconciled(_Anytime, tag="reconciled", frozen=True):
    """After a restore: the balances, the stakes in prison and the blocks agree."""

    usage = "reconciled --reason TEXT"
    reason: Text


class RefillReplica(_Anytime, tag="refill-replica", frozen=True):
    """No spare has taken over: fill a replica that has lost its end from the journal."""


class Dispute(_Anytime, tag="dispute", frozen=True):
    """A player queries a coup."""

    roles = ("player",)
    coup: Number
    text: Text = ""


class Seen(_Anytime, tag="seen", frozen=True):
    """A player has seen a notice. The reply says whether it was still kept."""

    roles = ("player",)
    id: Name


AnyCommand: Final = any_of(Command)


class PlaceSlip(Struct, frozen=True, gc=False):
    """A player's whole slip for a coup. `replaces` is unset when the player did not say."""

    player: str
    id: str
    coup: int
    bets: tuple[Bet, ...]
    replaces: str | UnsetType | None = UNSET
    session: str | None = None
    """The casino's name for the player's visit."""
