"""What a table can still do for the screens and gateways of the first release."""

from typing import Final

from msgspec.structs import replace

from croupier import __version__
from croupier.table.state import Rules
from croupier.wire.views import Preview, TableInfo

NEEDS: Final = f"This table needs Croupier {__version__}."


def suits_its_screens(rules: Rules) -> bool:
    """They cannot show a witness's or a camera's hold, a coup to approve, or a casino's money."""
    has_new_holds = rules.witness_lag_ms or rules.picture == "required"
    return not (has_new_holds or rules.second_person or rules.casinos)


def suits_its_gateways(rules: Rules, info: TableInfo) -> bool:
    """They refuse casinos' tokens, know one unit of stakes, and ignore `frame_origins`."""
    return not (rules.casinos or rules.currencies or info.frame_origins)


def readable(preview: Preview) -> Preview:
    """Gains on the coup in play have no balance, which it requires. It was sent none then."""
    if any(gain.balance is None for gain in preview.gains):
        return replace(preview, players=0, total=0, gains=())
    return preview
