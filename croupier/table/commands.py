"""What staff, players and the operator may ask of the table."""

from typing import Annotated, ClassVar, Final, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from croupier.game.bets import Bet
from croupier.game.cards import SHOE_SIZE, Card
from croupier.table.state import Scope

Role: TypeAlias = Literal["croupier", "supervisor", "operator", "player", "system"]

MAX_CENTS: Final = 10**13
"""Far below 2**53, so that every sum is exact in a browser too."""
MAX_NAME: Final = 128
MAX_TEXT: Final = 500

Name: TypeAlias = Annotated[
    str, Meta(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00-\x1f\x7f]*$(?!\n)")
]
Text: TypeAlias = Annotated[str, Meta(max_length=MAX_TEXT)]
Cents: TypeAlias = Annotated[int, Meta(ge=-MAX_CENTS, le=MAX_CENTS)]
Number: TypeAlias = Annotated[int, Meta(ge=1, le=10**12)]
Cards: TypeAlias = Annotated[tuple[Card, ...], Meta(max_length=SHOE_SIZE)]


class Actor(Struct, frozen=True):
    name: str
    role: Role


SYSTEM: Final = Actor("(table)", "system")
READER: Final = Actor("(reader)", "system")
OPERATOR: Final = Actor("(operator)", "operator")


class Command(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True):
    roles: ClassVar[tuple[Role, ...]] = ("croupier", "supervisor")

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def needs_step(self) -> bool:
        """Whether it acts on the phase, cards or holds that its sender saw."""
        return True


class _Croupiers(Command, frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("croupier",)


class _Supervisors(Command, frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("supervisor",)


class _Anytime(_Supervisors, frozen=True):
    @property
    def needs_step(self) -> bool:
        return False


class Status(_Anytime, tag="status", frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("croupier", "supervisor")


class NewShoe(Command, tag="new-shoe", frozen=True): ...


class Burn(Command, tag="burn", frozen=True): ...


class Prove(Command, tag="prove", frozen=True):
    """Start scanning a whole set of decks, or the cards left behind the cut."""

    scope: Scope = "full"


class EndProof(Command, tag="end-proof", frozen=True): ...


class TakeOver(_Croupiers, tag="take-over", frozen=True):
    """Go on duty, between coups. Opening a coup does so too."""


class Open(_Croupiers, tag="open", frozen=True): ...


class LastBets(_Croupiers, tag="last-bets", frozen=True): ...


class Close(_Croupiers, tag="close", frozen=True): ...


class Cancel(_Croupiers, tag="cancel", frozen=True): ...


class Confirm(_Croupiers, tag="confirm", frozen=True): ...


class KeyCard(_Croupiers, frozen=True, tag="card"):
    card: Card
    at: Number | None = None


class Undo(_Croupiers, tag="undo", frozen=True): ...


class Rescanned(_Croupiers, tag="rescanned", frozen=True): ...


class Dismiss(_Croupiers, tag="dismiss", frozen=True): ...


class CountRepeat(_Croupiers, tag="count-repeat", frozen=True): ...


class Checked(_Croupiers, tag="checked", frozen=True): ...


class Call(_Anytime, tag="call", frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("croupier",)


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
    cards: Cards
    burned: Cards = ()
    """Which of the cards that it drops did leave the shoe. The others were misread."""


class Void(Amendment, tag="void", frozen=True, kw_only=True): ...


class Manual(_Anytime, tag="manual", frozen=True):
    on: bool


class Pause(_Anytime, tag="pause", frozen=True): ...


class Resume(_Supervisors, tag="resume", frozen=True): ...


class CloseTable(_Anytime, tag="close-table", frozen=True): ...


class OpenTable(_Anytime, tag="open-table", frozen=True): ...


class ApresOff(_Anytime, tag="apres-off", frozen=True): ...


class Note(_Anytime, tag="note", frozen=True):
    coup: Number
    text: Text


class Acknowledge(_Anytime, tag="acknowledge", frozen=True):
    alarm: Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
    note: Text = ""


class Adjust(_Anytime, tag="adjust", frozen=True):
    id: Name
    player: Name
    cents: Cents
    reason: Text


class Transfer(_Anytime, tag="transfer", frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("supervisor", "operator")
    id: Name
    player: Name
    cents: Cents


class CashOut(_Anytime, tag="cash-out", frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("supervisor", "operator")
    id: Name
    player: Name


class Block(_Anytime, tag="block", frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("supervisor", "operator")
    player: Name
    on: bool = True
    reason: Text = ""


class Balance(_Anytime, tag="balance", frozen=True):
    roles: ClassVar[tuple[Role, ...]] = ("supervisor", "operator")
    player: Name


class Renumber(_Anytime, tag="renumber", frozen=True):
    """After a restore: the number of the next coup."""

    coup: Number


class Reconciled(_Anytime, tag="reconciled", frozen=True):
    """After a restore: the accounts agree with the operator's again."""

    reason: Text


class Dispute(_Anytime, tag="dispute", frozen=True):
    """A player queries a coup."""

    roles: ClassVar[tuple[Role, ...]] = ("player",)
    coup: Number
    text: Text = ""


AnyCommand: TypeAlias = (
    Status
    | NewShoe
    | Burn
    | Prove
    | EndProof
    | TakeOver
    | Open
    | LastBets
    | Close
    | Cancel
    | Confirm
    | KeyCard
    | Undo
    | Rescanned
    | Dismiss
    | CountRepeat
    | Checked
    | Call
    | Correct
    | Void
    | Manual
    | Pause
    | Resume
    | CloseTable
    | OpenTable
    | ApresOff
    | Note
    | Acknowledge
    | Adjust
    | Transfer
    | CashOut
    | Block
    | Balance
    | Renumber
    | Reconciled
    | Dispute
)


class PlaceSlip(Struct, frozen=True, gc=False):
    """A player's whole slip for a coup. `replaces` is unset when the player did not say."""

    player: str
    id: str
    coup: int
    bets: tuple[Bet, ...]
    replaces: str | UnsetType | None = UNSET
