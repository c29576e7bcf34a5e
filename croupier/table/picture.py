"""What the table makes of the camera, and what a supervisor may do without its picture."""

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.state import Camera, State


def review(state: State, camera: Camera) -> Events:
    """Bring the journal level with the latest report. A loss is recorded with its first cause."""
    picture = state.picture
    if camera.fault:
        if not picture.lost:
            yield ev.PictureLost(state.coup, camera.fault, camera.detail)
        return
    if not picture.live:
        yield ev.PictureLive(state.coup, after_loss=picture.lost is not None)
    if camera.recording is not None and camera.recording == picture.unrecorded:
        yield ev.RecordingChanged(state.coup, camera.recording)


def require_picture(state: State) -> None:
    """A loss holds the table. This is for the moment after a start, when nothing is known."""
    if state.awaits_picture:
        message = Phrase("The table has just started, and has not yet heard from the camera.")
        raise RefusedError("picture_unknown", message)


@decides(cmd.SetPicture)
def set_picture(context: Context, command: cmd.SetPicture) -> Events:
    state = context.state
    if state.rules.picture != "required":
        raise out_of_turn(Phrase("This table does not require a picture."))
    if command.on != state.picture.off:
        on = Phrase("The picture is required already.")
        raise out_of_turn(on if command.on else Phrase("The picture is switched off already."))
    yield ev.PictureSet(state.coup, command.on)
    if not command.on:
        yield ev.Flagged(state.coup, "picture_off", context.actor.name)
