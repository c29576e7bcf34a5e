"""Players' queries and their answers, and the notices that players have seen."""

from typing import Final

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.money.accounts import split_key
from croupier.money.notices import KeptNotice
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.cashier import require_known_account
from croupier.table.context import Context, Events, decides
from croupier.table.history import History
from croupier.table.supervision import require_coup

MAX_DISPUTES: Final = 3
"""By one player, of one coup."""


@decides(cmd.Dispute)
def dispute(context: Context, command: cmd.Dispute) -> Events:
    require_coup(context, command.coup)
    player = context.actor.name
    if not context.state.money.accounts.find(player):
        raise RefusedError(
            "no_account", Phrase("Only those who play at this table can query a coup.")
        )
    earlier = context.history.of_coup(command.coup, ev.Disputed)
    if sum(entry.actor == player for entry in earlier) >= MAX_DISPUTES:
        raise RefusedError(
            "already_queried", Phrase("The supervisor has your query about this coup.")
        )
    yield ev.Disputed(command.coup, player, command.text.strip())


@decides(cmd.Answer)
def answer(context: Context, command: cmd.Answer) -> Events:
    require_coup(context, command.coup)
    player = require_known_account(context.state, command.account)
    if not (queries := _open_queries(context.history, command.coup, player)):
        message = Phrase("{player} has no query of coup {coup} that awaits an answer.")
        raise RefusedError("no_query", message, player=split_key(player).player, coup=command.coup)
    if not (text := command.text.strip()):
        raise RefusedError("no_text", Phrase("Write the answer that the player will read."))
    yield ev.DisputeAnswered(command.coup, player, command.verdict, text, queries)


def _open_queries(history: History, coup: int, player: str) -> tuple[int, ...]:
    asked = [at for at, event in history.events_of(coup, ev.Disputed) if event.player == player]
    answered = [n for n, at in enumerate(asked, start=1) if history.recall(ev.answer_ref(at))]
    return tuple(asked[max(answered, default=0) :])


@decides(cmd.Seen)
def seen(context: Context, command: cmd.Seen) -> Events:
    player = context.actor.name
    for kept in context.state.money.account(player).notices:
        # The number alone rules out all but one, with no look-up.
        is_likely = command.id.startswith(f"{kept.number}-")
        if is_likely and command.id == notice_id(kept, cause_of(context.history, kept)):
            yield ev.NoticeSeen(player, kept.number, command.id)


def cause_of(history: History, kept: KeptNotice) -> ev.Entry:
    """The answer, void or correction that a notice tells of."""
    if kept.query:
        return history.entry_of(ev.answer_ref(kept.query))
    if kept.revision == 1:
        return history.of_coup(kept.coup, ev.Voided)[0]
    return history.of_coup(kept.coup, ev.Revised)[kept.revision - 2]


def notice_id(kept: KeptNotice, cause: ev.Entry) -> str:
    """A restore hands numbers out again, and merging keeps one, so neither is enough alone."""
    return f"{kept.number}-{kept.count}-{cause.at_ms}"
