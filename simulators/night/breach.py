"""How a night says that it has failed."""


class BreachError(Exception):
    """An invariant does not hold."""


def require(truth: object, breach: str) -> None:
    if not truth:
        raise BreachError(breach)
