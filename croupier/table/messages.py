"""What the pit and the croupier say to each other without holding the table."""

from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.state import Signal


@decides(cmd.SendMessage)
def send_message(context: Context, command: cmd.SendMessage) -> Events:
    if text := _one_line(command.text):
        yield ev.MessageSent(text, context.actor.name)
    else:
        yield from _clear_message(context, read=False)


@decides(cmd.DismissMessage)
def dismiss_message(context: Context, _: cmd.DismissMessage) -> Events:
    return _clear_message(context, read=True)


def _clear_message(context: Context, *, read: bool) -> Events:
    if context.state.message is None:
        raise out_of_turn(Phrase("There is no message on the console."))
    yield ev.MessageCleared(read)


@decides(cmd.QuietCall)
def call_quietly(context: Context, command: cmd.QuietCall) -> Events:
    """It takes the place of any that stands, and keeps the time of that one."""
    signal = Signal(command.reason, _one_line(command.text), context.actor.name)
    if signal == context.state.signal:
        raise out_of_turn(Phrase("The pit has this call already."))
    yield ev.Signalled(signal.reason, signal.by, signal.text)


@decides(cmd.AnswerSignal)
def answer_signal(context: Context, _: cmd.AnswerSignal) -> Events:
    if context.state.signal is None:
        raise out_of_turn(Phrase("There is no quiet call to answer."))
    yield ev.SignalAnswered()


def _one_line(text: str) -> str:
    return " ".join(text.split())
