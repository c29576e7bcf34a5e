"""A PIN comes from the environment or a prompt, never from arguments that others can read."""

import getpass
import os

from croupier.errors import CroupierError

VARIABLE = "CROUPIER_PIN"


def read_pin(*, twice: bool = False) -> str:
    if pin := os.environ.get(VARIABLE, "").strip():
        return pin
    if not _has_terminal():
        raise CroupierError(f"There is no terminal to ask for the PIN: set {VARIABLE}.")
    try:
        pin = getpass.getpass("PIN: ").strip()
        if twice and getpass.getpass("The same PIN again: ").strip() != pin:
            raise CroupierError("The two PINs differ.")
    except EOFError:
        pin = ""
    if not pin:
        raise CroupierError("No PIN was given.")
    return pin


def _has_terminal() -> bool:
    try:
        os.close(os.open("/dev/tty", os.O_RDWR))
    except OSError:
        return os.isatty(0)
    return True
