"""The camera's state in a word or two, the same on both screens."""

from typing import Literal

from croupier.locales.phrases import Phrase
from croupier.wire.views import PictureView


def camera_in_brief(picture: PictureView) -> tuple[Literal["good", "warning", "bad"], Phrase]:
    if picture.live and picture.recording:
        return "good", Phrase("Live, recording")
    if picture.live and picture.recording is None:
        return "warning", Phrase("Live, recording?")
    if picture.live:
        return "warning", Phrase("Not recording")
    if picture.off:
        return "warning", Phrase("Dealing without")
    if picture.fault in (None, "unwatched"):
        return "bad" if picture.fault else "warning", Phrase("Unknown")
    return "bad", Phrase("No picture")
