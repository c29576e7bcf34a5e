"""Finding a table's staff link from what a user typed: a folder, or an address."""

from dataclasses import dataclass
from pathlib import Path

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.wire.address import Address

TLS_PREFIX = "tls://"


@dataclass(frozen=True)
class Target:
    address: Address
    tls: bool = False
    trusted: Path | None = None
    """The certificate or authority to trust, in place of the system's."""
    pinned: bool = False
    """`trusted` is the table's own certificate, so the name on it does not matter."""


def find_table(where: str, trusted: Path | None = None) -> Target:
    """`where` is a table's folder, `HOST:PORT` or `tls://HOST:PORT`."""
    if not Path(where).exists():
        try:
            address = Address.parse(where.removeprefix(TLS_PREFIX))
        except ValueError:
            pass
        else:
            # A PIN never crosses a network in the clear.
            tls = where.startswith(TLS_PREFIX) or trusted is not None or not address.is_loopback
            if trusted is not None and not trusted.is_file():
                raise CroupierError(f"The certificate {trusted} does not exist.")
            return Target(address, tls, trusted)
    return _from_folder(Folder.existing(Path(where)))


def _from_folder(folder: Folder) -> Target:
    from croupier.settings import load_settings

    staff = load_settings(folder.settings).staff
    address = folder.address_of("staff") or Address.parse(staff.listen).reachable()
    if staff.tls_cert is None:
        return Target(address)
    return Target(address, tls=True, trusted=folder.file(staff.tls_cert), pinned=True)
