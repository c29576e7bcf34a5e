"""What is in a table's folder: settings, staff, keys and the journal."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Final

from cryptography import x509

from croupier.admin.doctor.context import Context, Finding, fail, ok, warn
from croupier.auth.roster import Roster
from croupier.errors import CroupierError
from croupier.office.operator_port import SHORTEST_KEY
from croupier.server import preflight
from drivers.text import read_file, read_text

RENEW_WITHIN: Final = timedelta(days=30)
_RECOVERY: Final = {
    "renumber": "a supervisor must give `renumber N`, and then `reconciled`",
    "reconcile": "a supervisor must give `reconciled` once the balances agree",
}


def settings(context: Context) -> Iterator[Finding]:
    written = context.settings.for_the_record()
    try:
        in_force = context.state.settings if context.is_running else written
    except (CroupierError, OSError):
        in_force = written  # The journal has a check of its own.
    changed = sorted(key for key in {*written, *in_force} if written.get(key) != in_force.get(key))
    if changed:
        yield warn(f"{', '.join(changed)} changed since the table started: restart it.")
    else:
        yield ok(f"{context.folder.settings} is valid, for the table {context.settings.table.id}.")


def staff(context: Context) -> Iterator[Finding]:
    active = [each for each in Roster(context.folder.staff).everyone() if each.enabled]
    needed = (
        ("croupier", "supervisor") if context.settings.table.mode == "live" else ("supervisor",)
    )
    missing = [role for role in needed if all(person.role != role for person in active)]
    for role in missing:
        add = f"croupier staff add {context.folder.path} NAME --role {role}"
        yield warn(f"No {role} can sign in: add one with `{add}`.")
    if not missing:
        yield ok(f"Staff who can sign in: {len(active)}.")
    if context.settings.table.mode == "live" and not context.settings.table.second_person:
        yield warn(
            "A croupier alone can confirm a coup with a card that they keyed in or moved: "
            "set table.second_person = true, so that a supervisor must approve it."
        )


def keys(context: Context) -> Iterator[Finding]:
    folder, link = context.folder, context.settings.staff
    if len(read_text(folder.operator_key).strip()) < SHORTEST_KEY:
        cure = f"put {SHORTEST_KEY} random characters or more in it"
        yield fail(f"{folder.operator_key} is too short for the operator's API: {cure}.")
    try:
        preflight.token_keys(context.settings, folder)
        preflight.staff_tls(context.settings, folder)
    except CroupierError as error:
        yield fail(f"{error} Put the right file there, from a backup if need be.")
        return
    yield _validity(folder.file(link.tls_cert)) if link.tls_cert else ok("Tokens can be signed.")


def _validity(path: Path) -> Finding:
    try:
        certificate = x509.load_pem_x509_certificate(read_file(path))
    except ValueError:
        return warn(f"The dates of {path} cannot be read: make a new certificate.")
    now, ends = datetime.now(UTC), certificate.not_valid_after_utc
    if now < certificate.not_valid_before_utc:
        return fail(f"{path} is not valid yet: set the clock, or make a new certificate.")
    cure = "make a new one, give it to the screens, and restart the table"
    if now > ends:
        return fail(f"The certificate {path} expired on {ends:%Y-%m-%d}: {cure}.")
    if now > ends - RENEW_WITHIN:
        return warn(f"The certificate {path} expires on {ends:%Y-%m-%d}: {cure}.")
    return ok(f"The staff link's certificate lasts until {ends:%Y-%m-%d}.")


def journal(context: Context) -> Iterator[Finding]:
    state = context.state
    if state.recovery != "none":
        yield warn(f"It was restored from a backup: {_RECOVERY[state.recovery]}.")
    else:
        reach = f"reach coup {state.coup}" if state.coup else "hold no coup yet"
        yield ok(f"Its latest entries are sound, and {reach}. `croupier verify` checks them all.")
