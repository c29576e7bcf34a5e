"""Why there is no picture, as the log and the screens say it."""

from typing import Final

from croupier.locales.phrases import Phrase

PICTURE_FAULTS: Final = {
    "no_camera": Phrase("the camera is not connected"),
    "no_frames": Phrase("the camera sends nothing"),
    "no_recorder": Phrase("the video server does not answer"),
    "unsteady": Phrase("the camera keeps dropping out"),
    "unwatched": Phrase("the back office is not watching the camera"),
}
