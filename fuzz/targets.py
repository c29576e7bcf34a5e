"""Every target, by name."""

from typing import Final

from fuzz import files, launch, messages, readers, wallets

TARGETS: Final = (
    readers.TARGETS | files.TARGETS | messages.TARGETS | launch.TARGETS | wallets.TARGETS
)
