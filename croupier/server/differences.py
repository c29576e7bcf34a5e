"""Where a folder's staff and settings, which may be a backup's, are not what its journal says."""

from croupier.auth.roster import Roster
from croupier.errors import CroupierError, RefusedError
from croupier.folder import Folder
from croupier.journal.writer import Journal
from croupier.server.shuffle import securely_shuffled
from croupier.settings import Settings
from croupier.table import system
from croupier.table.commands import SYSTEM
from croupier.table.context import Context
from croupier.table.holds import survey
from croupier.table.staff import Listing, name_key
from croupier.table.state import State
from croupier.wire.times import now_ms


def check_settings_may_change(settings: Settings, state: State, journal: Journal) -> None:
    context = Context(state, survey(state), SYSTEM, now_ms(), journal, securely_shuffled)
    try:
        list(system.change_settings(context, settings.rules, settings.for_the_record()))
    except RefusedError as refusal:
        raise CroupierError(refusal.message) from None


def keep_disabled(folder: Folder, state: State) -> list[str]:
    """Disable those whom the journal has as disabled. Returns a sentence for each."""
    roster, sentences = Roster(folder.staff), []
    for name, line in state.roster.items():
        if Listing.parse(line).status == "disabled" and (own := roster.find(name)) and own.enabled:
            roster.set_enabled(name, enabled=False)
            sentences.append(f"{name} is disabled in the journal, and so has been disabled here.")
    return sentences


def differences(folder: Folder, settings: Settings, state: State) -> list[str]:
    """A sentence for each. A table that has never been served has none."""
    if not state.settings:
        return []
    return _of_staff(folder, state) + _of_settings(settings, state)


def _of_staff(folder: Folder, state: State) -> list[str]:
    here = {name_key(each.name): each for each in Roster(folder.staff).everyone()}
    sentences = []
    for name, line in state.roster.items():
        listed, own = Listing.parse(line), here.pop(name_key(name), None)
        if listed.status == "disabled":
            if own and own.enabled:
                sentences.append(f"{name} is disabled in the journal, and will be here too.")
        elif own is None:
            sentences.append(f"{name} is a {listed.role} in the journal, and is not on this staff.")
        elif not own.enabled:
            sentences.append(f"{name} is disabled here, but not in the journal.")
        else:
            if own.role != listed.role:
                sentences.append(f"{name} is a {listed.role} in the journal, a {own.role} here.")
            if listed.pin != f"PIN {own.pins}":
                sentences.append(f"{name} has another PIN here than they last had at the table.")
    strangers = (each.name for each in here.values() if each.enabled)
    return sentences + [f"{name} is on this staff, but not in the journal." for name in strangers]


def _of_settings(settings: Settings, state: State) -> list[str]:
    own = settings.for_the_record()
    return [
        f"The setting {key} is {state.settings.get(key, 'unset')} in the journal, "
        f"and {own.get(key, 'unset')} here."
        for key in sorted({*own, *state.settings})
        if own.get(key) != state.settings.get(key)
    ]
