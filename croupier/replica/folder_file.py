"""What a table's folder remembers of its replica.

No backup carries it, since a copy of the folder must never pass for the stream's writer.
"""

import os
import re
import secrets
import socket
from typing import Any, Literal

import msgspec

from croupier.folder import Folder, sync_directory
from croupier.replica.errors import ReplicaError


class Remembered(msgspec.Struct, frozen=True, kw_only=True):
    role: Literal["table", "spare", "replaced"]
    """A spare has not yet finished taking over. A replaced table may never deal again."""
    writer: str
    """This folder's name in the stream."""
    table: str
    connection: dict[str, Any]
    """As last used, for telling the stream when `[replica]` has been removed or changed."""
    waiting: bool = False
    """The stream may say that this table waits. So this is set before it does, and unset after."""
    sequence: int = 0
    """The stream has had at least this many messages."""
    replaced_by: str = ""

    def __repr__(self) -> str:
        """Without the connection, which can hold a password."""
        return f"Remembered({self.role} {self.writer})"


def new_writer() -> str:
    """It begins with the machine's name, so that a replaced table can say which took over."""
    machine = re.sub(r"[^A-Za-z0-9.-]", "", socket.gethostname())[:64]
    return f"{machine}/{secrets.token_hex(8)}"


def recall(folder: Folder) -> Remembered | None:
    """None if the folder has no replica. A damaged file is an error, since it may be a fence."""
    try:
        return msgspec.json.decode(folder.replica.read_bytes(), type=Remembered)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ReplicaError(f"{folder.replica} cannot be read ({error.strerror}).") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ReplicaError(
            f"{folder.replica} is damaged ({error}), so this folder's place in its replica is "
            "unknown: use `croupier restore` with the latest backup."
        ) from None


def remember(folder: Folder, remembered: Remembered) -> None:
    """Whole or not at all, and durable on return. Raises OSError."""
    draft = folder.replica.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(msgspec.json.format(msgspec.json.encode(remembered)) + b"\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder.replica)
    sync_directory(folder.path)


def forget(folder: Folder) -> None:
    folder.replica.unlink(missing_ok=True)
    sync_directory(folder.path)
