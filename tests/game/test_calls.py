import pytest

from croupier.game.calls import result_call, row_call
from croupier.game.coup import TOTALS, outcome_of


def test_a_row_is_called_by_its_last_digit():
    calls = " ".join(row_call(total) for total in TOTALS)
    assert calls == "Un Deux Trois Quatre Cinq Six Sept Huit Neuf Quarante"


@pytest.mark.parametrize(
    ("black", "red", "first_card_is_red", "call"),
    [
        (36, 33, True, "Rouge gagne et la couleur"),
        (36, 33, False, "Rouge gagne, la couleur perd"),
        (33, 36, False, "Rouge perd, la couleur gagne"),
        (33, 36, True, "Rouge perd et la couleur"),
        (38, 38, True, "Huit après"),
        (31, 31, False, "Un après"),
        (40, 40, False, "Quarante après"),
    ],
)
def test_the_result_is_called_from_reds_side(black, red, first_card_is_red, call):
    assert result_call(outcome_of(black, red, first_card_is_red=first_card_is_red)) == call
