"""How each part of the audit says that an entry is wrong."""


class FaultError(Exception):
    """An entry is whole, but does not follow from those before it."""


def require(truth: object, fault: str) -> None:
    if not truth:
        raise FaultError(fault)
