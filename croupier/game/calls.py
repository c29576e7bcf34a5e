"""What the croupier says aloud. Noir and Inverse are never named."""

from typing import Final

from croupier.game.coup import TOTALS, Outcome

BETTING_OPENS: Final = "Faites vos jeux"
BETTING_CLOSES: Final = "Rien ne va plus"
SHOE_FINISHED: Final = "Les cartes passent"

_ROW_NAMES: Final = ("Un", "Deux", "Trois", "Quatre", "Cinq", "Six", "Sept", "Huit", "Neuf")
_ROW_CALLS: Final = dict(zip(TOTALS, (*_ROW_NAMES, "Quarante"), strict=True))
_RESULT_CALLS: Final[dict[tuple[str, str | None], str]] = {
    ("red", "couleur"): "Rouge gagne et la couleur",
    ("red", "inverse"): "Rouge gagne, la couleur perd",
    ("black", "couleur"): "Rouge perd, la couleur gagne",
    ("black", "inverse"): "Rouge perd et la couleur",
}


def row_call(total: int) -> str:
    return _ROW_CALLS[total]


def result_call(outcome: Outcome) -> str:
    if outcome.winner == "tie":
        return f"{row_call(outcome.black_total)} après"
    return _RESULT_CALLS[outcome.winner, outcome.colour]
