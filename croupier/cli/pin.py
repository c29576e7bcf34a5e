"""A PIN comes from the environment or a prompt, never from arguments that others can read."""

import getpass
import os

from croupier.errors import CroupierError

VARIABLE = "CROUPIER_PIN"
NEW_VARIABLE = "CROUPIER_NEW_PIN"


def read_pin(*, twice: bool = False) -> str:
    return _read(VARIABLE, "PIN: ", twice=twice)


def read_new_pin() -> str:
    """The PIN to give someone else, which must not be mistaken for the giver's own."""
    return _read(NEW_VARIABLE, "New PIN: ", twice=True)


def _read(variable: str, prompt: str, *, twice: bool) -> str:
    if pin := os.environ.get(variable, "").strip():
        return pin
    if not _has_terminal():
        raise CroupierError(f"There is no terminal to ask for the PIN: set {variable}.")
    try:
        pin = getpass.getpass(prompt).strip()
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
