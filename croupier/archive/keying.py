"""Who keyed in the cards of a coup."""

from croupier.journal.history import History
from croupier.table import events as ev


def keyed_by(journal: History, entry: ev.Entry, event: ev.Confirmed) -> set[str]:
    """The croupiers, of whom a relief can make two.

    `event.keyed` has the cards of a correction as well, and older journals do not say which.
    """
    if not event.keyed:
        return set()
    keyed: list[tuple[str, str]] = []
    for step in journal.at(entry.position).of_coup(event.coup, ev.CardKeyed, ev.KeyingUndone):
        if isinstance(step.event, ev.CardKeyed):
            keyed.append((step.event.card, step.actor))
        elif isinstance(undone := step.event, ev.KeyingUndone):
            for place in [n for n, (card, _) in enumerate(keyed) if card == undone.card][-1:]:
                del keyed[place]
    return {name for _, name in keyed}
