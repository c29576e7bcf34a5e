"""What a decision may look up in the past, which the state does not keep."""

from typing import NamedTuple, Protocol

from croupier.game.cards import Card
from croupier.game.coup import Outcome, lay_out
from croupier.table import events as ev


class History(Protocol):
    def recall(self, ref: str) -> ev.Event | None: ...

    def of_coup(self, coup: int, *only: type[ev.Event]) -> list[ev.Entry]: ...

    def coup_beside(self, coup: int, *, later: bool) -> int | None: ...


def slip_ref(player: str, slip_id: str) -> str:
    return f"slip {len(player)} {player} {slip_id}"


def transfer_ref(transfer_id: str) -> str:
    return f"transfer {transfer_id}"


def adjustment_ref(adjustment_id: str) -> str:
    return f"adjustment {adjustment_id}"


def shoe_ref(shoe: int) -> str:
    return f"shoe {shoe}"


def ref_of(event: ev.Event) -> str | None:
    """The id under which an event is recalled. The journal takes each id once only."""
    if isinstance(event, (ev.SlipAccepted, ev.SlipRefused)):
        return slip_ref(event.player, event.id)
    if isinstance(event, (ev.Transferred, ev.CashedOut, ev.TransferRefused)):
        return transfer_ref(event.id)
    if isinstance(event, ev.Adjusted):
        return adjustment_ref(event.id)
    return shoe_ref(event.shoe) if isinstance(event, ev.ShoeEnded) else None


class Standing(NamedTuple):
    """A coup that is over, as it now stands. A void one has no cards."""

    ending: ev.Ended
    revision: int
    cards: tuple[Card, ...]
    burns: tuple[Card, ...]

    @property
    def outcome(self) -> Outcome | None:
        return outcome_of_cards(self.cards)


def outcome_of_cards(cards: tuple[Card, ...]) -> Outcome | None:
    return lay_out(cards).outcome if cards else None


def standing_of(history: History, coup: int) -> Standing | None:
    standing = None
    for entry in history.of_coup(coup, ev.Confirmed, ev.Voided, ev.Revised, ev.Burned):
        match entry.event:
            case ev.Confirmed() as ending:
                standing = Standing(ending, 1, ending.cards, ending.burns)
            case ev.Voided() as ending:
                standing = Standing(ending, 1, (), ending.burns)
            case ev.Revised(revision=revision, cards=cards, burns=burns) if standing:
                standing = Standing(standing.ending, revision, cards, burns)
            case ev.Burned(burns=burns) if standing:
                standing = standing._replace(burns=burns)
    return standing


def slips_of(history: History, coup: int) -> dict[str, ev.SlipAccepted]:
    """The slip that played for each player in a coup."""
    accepted = [entry.event for entry in history.of_coup(coup, ev.SlipAccepted)]
    last = {slip.player: slip for slip in accepted if isinstance(slip, ev.SlipAccepted)}
    return {player: slip for player, slip in last.items() if slip.bets}
