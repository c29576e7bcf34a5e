"""What the table makes of its witness, and what a supervisor may do without it."""

from croupier.errors import RefusedError
from croupier.game.cards import UNREAD
from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.clearing import MAX_SLOTS
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.holds import Survey
from croupier.table.state import State
from drivers.reading import Reading


def read(state: State, reading: Reading) -> Events:
    """So much is recorded in each coup, and no more, so that chatter cannot fill the disk."""
    witness, kind, raw = state.witness, reading.kind, reading.raw.hex()
    has_room = witness.recorded < 2 * MAX_SLOTS
    if kind == "card" or kind == "unread" or kind == "repeat":
        tag = reading.code if state.rules.witness_has_tags else ""
        is_still_here = tag in witness.tags or (reading.lingering and not reading.just_opened)
        if has_room and not (tag and is_still_here):
            card = reading.card or UNREAD
            compared = witness.is_watching and witness.overdue[:1] != (card,)
            yield ev.WitnessRead(state.coup, card, raw, kind == "repeat", compared, tag)
    elif kind != "reply" and (
        has_room or (kind in ("online", "offline") and witness.online != (kind == "online"))
    ):
        yield ev.WitnessReported(state.coup, kind, raw, reading.detail)
    if has_room and reading.memory not in (None, witness.memory):
        yield ev.WitnessRemembered(reading.memory or "")


def waiting_at(state: State, view: Survey) -> int | None:
    """How many cards agree, while one list is ahead and the time for the other is running."""
    if view.witness is None or view.witness.agreement == "level" or view.holds or state.manual:
        return None
    return view.witness.agreed


def require_witness(state: State) -> None:
    if state.rules.witness_lag_ms and not (state.witness.online or state.witness.off):
        message = Phrase("The witness is offline: connect it, or have a supervisor switch it off.")
        raise RefusedError("witness_offline", message)


@decides(cmd.SetWitness)
def set_witness(context: Context, command: cmd.SetWitness) -> Events:
    state = context.state
    if not state.rules.witness_lag_ms:
        raise out_of_turn(Phrase("This table has no witness."))
    if command.on != state.witness.off:
        on, off = Phrase("The witness is on already."), Phrase("The witness is off already.")
        raise out_of_turn(on if command.on else off)
    yield ev.WitnessSet(state.coup, command.on)
    if not command.on:
        yield ev.Flagged(state.coup, "witness_off", context.actor.name)
