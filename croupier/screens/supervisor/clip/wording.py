"""What is said over a clip's picture, and under it."""

from math import ceil

from croupier.screens.supervisor.clip.fetching import Fetch
from croupier.screens.supervisor.clip.playback import Playback
from croupier.screens.supervisor.clip.span import Span
from croupier.screens.supervisor.language import tr, trn
from croupier.screens.supervisor.words import Formats


def clock(span: Span, position: int, formats: Formats) -> str:
    at = span.time_at(position)
    return formats.instant(at, at)


def notice(fetch: Fetch, playback: Playback, formats: Formats) -> str:
    """Why there is no picture of this moment. Empty if there is one."""
    span, position = playback.span, playback.position
    if playback.fault:
        return tr("This computer cannot play the clip ({cause}). Save it.", cause=playback.fault)
    if span is None or fetch.found is None:
        return fetch.refusal or (_progress(fetch) if fetch.is_busy else "")
    if position > span.end and not fetch.found.complete:
        return tr("This step is not in the clip yet.")
    if position not in span:
        start, end = (clock(span, each, formats)[:8] for each in (span.start, span.end))
        return tr(
            "This step is outside the clip, which runs from {start} to {end}.", start=start, end=end
        )
    if gap := span.gap_at(position):
        start, end = (clock(span, each, formats) for each in gap)
        return tr("Gap in the recording, from {start} to {end}.", start=start, end=end)
    if playback.frame is None or (position != span.first and not playback.is_ready):
        return _progress(fetch)
    return ""


def source(fetch: Fetch) -> tuple[str, bool]:
    """Where the clip is from and what it lacks, and whether that is a warning."""
    if (found := fetch.found) is None:
        return "", False
    if fetch.file is fetch.coming:
        return _progress(fetch), False
    if found.source == "kept":
        origin = tr("Kept copy, SHA-256 checked.")
    elif found.kept_copy == "altered":
        origin = tr("The recorder's copy: the kept one has been altered.")
    elif found.kept_copy == "absent":
        origin = tr("The recorder's copy: the kept one is missing.")
    else:
        origin = tr("The recorder's copy.")
    lacks = [fetch.refusal]
    if gaps := found.clip.gaps:
        seconds = ceil(sum(gap.seconds for gap in gaps))
        lacks.append(
            trn("{count} gap, of {s} s.", "{count} gaps, of {s} s in all.", len(gaps), s=seconds)
        )
    if not found.complete:
        in_play = found.complete_in_ms is None
        lacks.append(tr("The coup so far.") if in_play else tr("Its end is still to come."))
    return " ".join(filter(None, (origin, *lacks))), bool(found.kept_copy) or any(lacks)


def _progress(fetch: Fetch) -> str:
    if (file := fetch.coming) is None:
        return tr("Fetching the clip…")
    percent = 100 * file.size // file.clip.size
    return tr("Fetching the clip…") + f" {percent}\u00a0%"
