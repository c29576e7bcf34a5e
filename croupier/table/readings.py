"""What the table makes of its reader."""

from typing import Final

from croupier.game.cards import UNREAD
from croupier.table import events as ev
from croupier.table.clearing import MAX_SLOTS, is_late
from croupier.table.context import Events
from croupier.table.state import State
from drivers.reading import Reading

MAX_NOISE: Final = 200
"""Faults and notices recorded until a person next acts, so that chatter cannot fill the disk."""


def read(state: State, reading: Reading) -> Events:
    events = list(_events(state, reading))
    yield from events
    changed = reading.memory is not None and reading.memory != state.reader_memory
    if changed and (events or state.reader_noise < MAX_NOISE):
        yield ev.ReaderRemembered(reading.memory or "")


def _events(state: State, reading: Reading) -> Events:
    kind, raw = reading.kind, reading.raw.hex()
    if kind == "card" or kind == "unread" or kind == "repeat":
        tag = reading.code if state.rules.tags else ""
        if tag and _is_still_here(state, reading):
            return
        if len(state.slots) >= MAX_SLOTS:
            yield from _noise(
                state, ev.ReaderReported(state.coup, "corrupt", raw, "Too many cards.")
            )
            yield from demand_check(state, "overflow")
            return
        card = reading.card or UNREAD
        repeat, proving = kind == "repeat", state.stage == "proving"
        again = tag in state.tags and card != UNREAD and not (proving or state.shoe_ended)
        late, detail = is_late(state), reading.detail
        yield ev.CardRead(state.coup, card, raw, repeat, late, detail, proving, tag, again)
    elif kind != "reply":
        report = ev.ReaderReported(state.coup, kind, raw, reading.detail)
        if kind in ("online", "offline") or (kind == "cut" and not state.cut_card_seen):
            yield report
        else:
            yield from _noise(state, report)
        if kind == "corrupt":
            yield from demand_check(state, "corrupt")
        elif kind == "offline" and state.shoe_online:
            yield from demand_check(state, "link_lost")


def _is_still_here(state: State, reading: Reading) -> bool:
    """Whether a tag is that of a card which has been counted, and is lying near the reader."""
    if state.stage == "proving":
        return reading.code in state.proof_tags or (reading.lingering and not reading.just_opened)
    if reading.code in state.tags:
        return reading.lingering or state.tags[reading.code] == state.last_closed
    return reading.lingering and not reading.just_opened


def demand_check(state: State, cause: str) -> Events:
    """A card may have left the shoe unseen."""
    if state.shoe_in_use and not state.timed and not state.check_cause:
        yield ev.CheckRaised(state.coup, cause)


def _noise(state: State, report: ev.ReaderReported) -> Events:
    if state.reader_noise < MAX_NOISE:
        yield report
