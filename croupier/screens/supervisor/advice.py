"""What a supervisor should do about each kind of alarm."""

from typing import Final

from croupier.locales.phrases import Phrase
from croupier.wire.queries.replies import Alarm, AlarmKind

_PROVE: Final = Phrase("Prove the shoe, which settles it at once.")
_RESHUFFLE: Final = Phrase("Pause the table, change the shoe, and review its coups.")
_WATCH_CROUPIER: Final = Phrase("Review this croupier's coups against the video.")
ADVICE: Final[dict[AlarmKind, Phrase]] = {
    "missing_card": _PROVE,
    "extra_card": _PROVE,
    "failed_proof": Phrase("Take these decks out of play, and prove the ones that replace them."),
    "factory_order": _RESHUFFLE,
    "repeated_shoe": _RESHUFFLE,
    "player_edge": Phrase("Usually nothing. If much is staked on Après, switch those bets off."),
    "edge_follower": Phrase("Read the player's betting list."),
    "failed_reads": Phrase("Clean the reader, or replace it."),
    "keyed_cards": _WATCH_CROUPIER,
    "voids": _WATCH_CROUPIER,
    "negative_balance": Phrase("Have the player pay in, or adjust their balance."),
    "dispute": Phrase("Review the coup against the video, and answer the player."),
    "debt": Phrase("Retry it once the player has the money, or write it off."),
    "refused_payment": Phrase("Take it up with the casino, then retry it or write it off."),
    "failing_casino": Phrase(
        "Tell the casino. Deal on: what it is owed is sent when it answers again."
    ),
    "held_payments": Phrase("Find each held round in the casino's list, and mark it."),
    "outcome_changed": Phrase("Check the coup's cards against the video."),
    "late_void": Phrase("Check against the video that the coup could not have been finished."),
    "witness_overruled": Phrase(
        "Check the coup's cards against the video, and which reader was wrong."
    ),
    "witness_off": Phrase("Have the witness mended, and switch it on again."),
    "no_picture": Phrase("Have the camera, its cable and the video server looked at."),
    "no_recording": Phrase("Have the video server’s disk and settings looked at."),
    "picture_off": Phrase("Have the camera mended. The picture is required again once it is back."),
    "pin_reset": Phrase("Ask that person whether they wanted it, and who else knows the new PIN."),
    "role_changed": Phrase("Find out who ordered the change."),
    "staff_locked": Phrase("Ask that person whether the wrong PINs were theirs, then unlock them."),
    "role_clash": Phrase("Decide which role is right, and set it on the Staff page."),
    "unattended": Phrase("Send a croupier to the table, or close it."),
    "stalled": Phrase("Go to the table, and find out what it is waiting for."),
    "clip_space": Phrase("Raise video.clips_mib, or copy elsewhere the old clips that you need."),
    "clips_delayed": Phrase(
        "Answer the open queries, make room on the disk, or mend the recorder."
    ),
    "quiet_call": Phrase("Go to the croupier, and answer the call."),
    "hung_process": Phrase("Deal on, and tell whoever looks after the table's machine."),
    "publisher_gone": Phrase("Ask the receiver's owner. Resume it once they are ready for more."),
}


def advice_on(alarm: Alarm) -> Phrase:
    if alarm.kind == "keyed_cards" and alarm.person:
        return Phrase("Have another supervisor check these corrections against the video.")
    return ADVICE[alarm.kind]
