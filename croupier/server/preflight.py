"""All that can be wrong with a table's set-up, found before anything is changed."""

import contextlib
import errno
import os
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final, Literal, TypeAlias

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from croupier.auth.launch_tokens import launch_key
from croupier.auth.sessions import Renewer, Verifier
from croupier.auth.tokens import load_private_key, load_public_key
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import Settings, ShoeSettings
from croupier.wallets.secret import casino_secret
from croupier.wire.address import Address
from drivers import DriverError
from drivers.code_map import load_code_map
from drivers.codes import CodeBook
from drivers.link import SerialLink
from drivers.ports import Port
from drivers.reading import Codec, Reading
from drivers.registry import make_codec
from drivers.text import read_file, read_text

Section: TypeAlias = Literal["shoe", "witness"]

OPERATOR_ADDRESS: Final = Address("127.0.0.1", 8050)
ORPHANS_LEAVE_S: Final = 2.0
"""After a crash, the last table's children may hold their ports a moment longer."""


def listener(setting: str, address: Address) -> socket.socket:
    deadline = time.monotonic() + ORPHANS_LEAVE_S
    while True:
        try:
            return _listen(address)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = error.strerror if isinstance(error, socket.gaierror) else _cause(error)
                raise CroupierError(f"{setting} = {address} cannot be used: {cause}.") from None
            if time.monotonic() > deadline:
                raise CroupierError(
                    f"The port {address} is already in use: "
                    f"stop what is using it, or change {setting}."
                ) from None
            time.sleep(0.02)


def operator_listener(settings: Settings) -> socket.socket:
    if settings.operator.listen is not None:
        return listener("operator.listen", Address.parse(settings.operator.listen))
    try:
        return _listen(OPERATOR_ADDRESS)
    except OSError:
        return listener("operator.listen", OPERATOR_ADDRESS._replace(port=0))


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    host = socket.getaddrinfo(address.host, None, family)[0][4][0]
    return socket.create_server((host, address.port), family=family, backlog=128)


def _cause(error: OSError) -> str:
    return os.strerror(error.errno).lower() if error.errno else str(error)


def address_of(listening: socket.socket) -> Address:
    return Address(*listening.getsockname()[:2])


def check_readers(settings: Settings, folder: Folder) -> None:
    reader_codec(settings, folder)
    if witness := settings.witness:
        reader_codec(settings, folder, section="witness")
        if os.path.realpath(witness.port) == os.path.realpath(settings.shoe.port):
            raise CroupierError(
                f"In {folder.settings}, witness.port is another name for the shoe's port: "
                "a witness is a second reader."
            )


def reader_codes(settings: Settings, folder: Folder, section: Section = "shoe") -> dict[str, str]:
    """Each code of the map that names a card, as `Reading.code` gives it, with that card."""
    with _reader(settings, folder, section) as reader:
        return CodeBook(reader.codec_options(_code_map(reader, folder))).mapped_cards()


def reader_codec(
    settings: Settings, folder: Folder, memory: str = "", section: Section = "shoe"
) -> Codec:
    with _reader(settings, folder, section) as reader:
        Port(reader.port)
        return make_codec(reader.protocol, reader.codec_options(_code_map(reader, folder), memory))


def reader_link(
    settings: Settings,
    folder: Folder,
    deliver: Callable[[list[Reading]], None],
    memory: str = "",
    section: Section = "shoe",
) -> SerialLink:
    """Not yet started."""
    codec = reader_codec(settings, folder, memory, section)
    with _reader(settings, folder, section) as reader:
        return SerialLink(
            reader.port, codec, deliver, baud=reader.baud, options=reader.port_options
        )


@contextlib.contextmanager
def _reader(settings: Settings, folder: Folder, section: Section) -> Iterator[ShoeSettings]:
    """A section's settings. A driver's complaint about them is given the section's name."""
    try:
        yield getattr(settings, section)
    except DriverError as error:
        raise CroupierError(f"In {folder.settings}, under [{section}]: {error}") from None


def _code_map(reader: ShoeSettings, folder: Folder) -> dict[str, str]:
    return load_code_map(folder.file(reader.code_map)) if reader.code_map else {}


def token_keys(settings: Settings, folder: Folder) -> Renewer:
    try:
        own = load_private_key(read_file(folder.token_key))
    except (ValueError, TypeError):
        raise CroupierError(f"{folder.token_key} is not the key that `init` made.") from None
    operators = [_operators_key(folder.file(name)) for name in settings.operator.token_keys]
    casinos = {
        each.id: launch_key(each.id, casino_secret(each, folder)) for each in settings.casino
    }
    verifier = Verifier(
        settings.table.id,
        [own.public_key(), *operators],
        {casino: key.public_key() for casino, key in casinos.items()},
        settings.currencies_taken,
        settings.gateway.session_s,
    )
    return Renewer(verifier, own, casinos, settings.gateway.token_s)


def _operators_key(path: Path) -> Ed25519PublicKey:
    try:
        return load_public_key(read_text(path))
    except (OSError, ValueError):
        message = f"operator.token_key: {path} is not an Ed25519 public key in PEM."
        raise CroupierError(message) from None


def staff_tls(settings: Settings, folder: Folder) -> ssl.SSLContext | None:
    certificate, key = settings.staff.tls_cert, settings.staff.tls_key
    if certificate is None or key is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        for name in (certificate, key):
            read_file(folder.file(name))  # OpenSSL would wait on a pipe for ever.
        context.load_cert_chain(folder.file(certificate), folder.file(key), password="")
    except OSError as error:
        fault = "they are not a certificate and its unencrypted key, in PEM"
        cause = fault if isinstance(error, ssl.SSLError) else _cause(error)
        raise CroupierError(f"staff.tls_cert and staff.tls_key cannot be used: {cause}.") from None
    return context
