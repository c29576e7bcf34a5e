from croupier.gateway.attendance import Attendance
from croupier.wire.link import MAX_NAMES_A_CENSUS, Census


def test_a_player_arrives_with_their_first_connection_and_leaves_with_their_last():
    attendance = Attendance()
    for player in ("ada", "ada", None):
        attendance.enter(player)
    assert (attendance.census(), attendance.census()) == (Census(2, 1, ["ada"]), None)
    attendance.leave("ada")
    assert attendance.census() == Census(1, 1)
    attendance.leave("ada")
    assert attendance.census() == Census(0, 1, left=["ada"])


def test_whoever_comes_and_goes_between_two_censuses_is_not_mentioned():
    attendance = Attendance()
    attendance.enter("ada")
    attendance.leave("ada")
    assert attendance.census() == Census(0, 0)


def test_a_new_link_is_told_of_everyone_a_few_at_a_time():
    attendance, names = Attendance(), {f"p{n}" for n in range(MAX_NAMES_A_CENSUS + 1)}
    for name in names:
        attendance.enter(name)
    attendance.census()
    attendance.start_afresh()
    first, second = iter(attendance.census, None)
    assert (len(second.arrived), {*first.arrived, *second.arrived}) == (1, names)
