"""What a console with nobody signed in shows of the table: that it needs someone, and why."""

from typing import Final

from croupier.locales.phrases import Phrase
from croupier.screens.console.banner import Top, top_of
from croupier.screens.console.guidance import STOPPED, Guidance
from croupier.screens.console.holds import NAMES, outlined
from croupier.wire.views import Outline

_SIGN_IN: Final = Phrase("Leave the cards as they are, and sign in to see what to do.")


def outline_top(outline: Outline, language: str, age_ms: int, table: str) -> Top | None:
    """None while nothing is urgent."""
    lasted_ms = None
    if outline.stopped:
        guidance = Guidance("fault", STOPPED(language), Phrase("Fetch a supervisor.")(language))
    elif outline.holds:
        hold = min(outline.holds, key=lambda each: list(NAMES).index(each.hold))
        guidance = Guidance("hold", outlined(hold)(language), _SIGN_IN(language))
        lasted_ms = hold.lasted_ms + age_ms
    elif outline.phase in ("betting", "dealing", "dealt") and outline.stalled:
        guidance = Guidance("wait", Phrase("A coup is in play")(language), _SIGN_IN(language))
        lasted_ms = outline.phase_ms + age_ms
    else:
        return None
    guidance = guidance._replace(footnote=table)
    return top_of(guidance, outline.phase, outline.coup, lasted_ms, language)


def outline_alarms(outline: Outline | None) -> set[str]:
    """What deserves a sound when it begins."""
    if outline is None:
        return set()
    return {*(each.hold for each in outline.holds), *["stopped"] * outline.stopped}
