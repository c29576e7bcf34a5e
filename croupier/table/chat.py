"""What is decided about chat. Its text never comes here."""

from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.cashier import require_known_account
from croupier.table.context import Context, Events, decides


@decides(cmd.Mute)
def mute(context: Context, command: cmd.Mute) -> Events:
    player = require_known_account(context.state, command.account)
    yield ev.Muted(player, command.on, command.reason.strip())


@decides(cmd.EraseChat)
def order_erasure(context: Context, command: cmd.EraseChat) -> Events:
    yield ev.ChatErasureOrdered(require_known_account(context.state, command.account))
