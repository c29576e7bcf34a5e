"""Every target, by name."""

from typing import Final

from fuzz import files, launch, messages, readers, replica, wallets

TARGETS: Final = (
    readers.TARGETS
    | files.TARGETS
    | messages.TARGETS
    | launch.TARGETS
    | replica.TARGETS
    | wallets.TARGETS
)
