import pytest

from tests.screens.witnessed import COUP, Witnessed


@pytest.fixture
def live(tmp_path):
    with Witnessed(tmp_path) as table:
        table.close_betting()
        yield table


def test_a_missed_card_is_offered_and_keyed_in_one_press(live, sit):
    seat = sit()
    seat.sees("Witness: Online", seat.page.lamps)
    seat.scan("KD JS 5H")
    live.witness("KD QS JS 5H")
    seat.sees("If card 2 is Q♠, the shoe missed it: press 4.")
    seat.sees("Shoe reader: K♦ [J♠] 5♥\nWitness: K♦ [Q♠] J♠ 5♥", seat.page.felt.lists)
    seat.press("Enter")
    assert live.status().holds == ("witness_disagrees",)
    seat.press("4")
    assert (seat.rows[0], seat.view.holds) == ("BLACK 35: K♦ Q♠ J♠ 5♥", ())
    seat.scan("TD TH 9S 4D")
    seat.sees("Wait for the witness")
    live.witness("TD TH 9S 4D")
    seat.sees("then press Enter")


def test_overruling_the_witness_waits_for_approval_and_then_goes_on(live, sit):
    seat = sit()
    seat.scan(COUP)
    live.witness(COUP.replace("4D", "5D"))
    seat.sees("tells the supervisor")
    seat.press("6")
    seat.sees("A supervisor must approve")
    assert not seat.button("Confirm").isEnabled()
    live.do("approve")
    seat.sees("then press Enter")
    seat.press("Enter")
    live.do("witness", on=False)
    seat.sees("Witness: Off", seat.page.lamps)
    assert live.status().phase == "idle"
