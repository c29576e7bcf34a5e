"""How a payment leaves the outbox."""

from collections.abc import Iterator

from croupier.table import events as ev
from croupier.wire.queries.replies import Ending


def endings(event: ev.Event) -> Iterator[tuple[str, Ending]]:
    """The id of each payment that the event ends, and how."""
    match event:
        case ev.PaymentMade():
            yield event.payment.id, "made"
        case ev.PaymentRefused() if event.payment.is_stake:
            yield event.payment.id, "unanswered" if event.cause == "unanswered" else "declined"
        case ev.PaymentWrittenOff():
            yield event.payment.id, "written_off"
        case ev.DifferenceNetted():
            yield from ((each, "cancelled") for each in event.cancelled)
