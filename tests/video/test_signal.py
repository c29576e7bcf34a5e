"""What the recorder's answers are taken to say of the camera."""

from itertools import count, groupby

from croupier.table.state import Camera
from croupier.video.camera import LOOK_EVERY_S, MOST_LOSSES, STEADY_S, STILL_S, Signal
from croupier.video.recorder import NotFoundError, PathState, RecorderError

LIVE, ABSENT = Camera(), PathState(False, "table-1", 0)
A_SECOND = round(1 / LOOK_EVERY_S)


def sending(seconds):
    return [PathState(True, "table-1", sent) for sent in range(round(seconds * A_SECOND))]


def verdicts(answers):
    signal = Signal(0)
    return [signal.judge(each, now) for each, now in zip(answers, count(0, LOOK_EVERY_S))]


def changes(answers):
    return [fault for fault, _ in groupby(each.fault for each in verdicts(answers) if each)]


def test_only_new_bytes_are_a_sign_of_life():
    still = [sending(1)[-1]] * round(STILL_S * A_SECOND)
    *meanwhile, last = verdicts(sending(1) + still)[A_SECOND:]
    assert (set(meanwhile), last) == ({None}, Camera("no_frames"))


def test_one_failed_request_is_no_loss_but_a_run_of_them_is():
    error = RecorderError("It refused.")
    assert changes([*sending(1), error, *sending(1)]) == [None]
    assert changes(sending(1) + [error] * 20 + sending(1)) == [None, "no_recorder", None]


def test_a_stand_in_for_the_camera_or_a_missing_path_is_a_loss_at_once():
    for answer in (PathState(True, "table-1", 99, online=False), NotFoundError("No path."), ABSENT):
        assert changes([*sending(1), answer, *sending(1)]) == [None, "no_camera", None]


def test_a_camera_that_keeps_dropping_out_is_back_only_once_it_is_steady():
    flapping = [*sending(1), ABSENT] * 200
    assert changes(flapping).count(None) == MOST_LOSSES
    assert verdicts(flapping + sending(STEADY_S - 1))[-1] == Camera("unsteady")
    assert verdicts(flapping + sending(STEADY_S + 1))[-1] == LIVE
