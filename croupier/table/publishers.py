"""How far publishers have got, and those that have stopped because their receiver is gone."""

from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.state import Delivered


def report_publishers(context: Context, gone: dict[str, tuple[int, str]]) -> Events:
    """`gone` has all that are stopped, each with the position at which it stopped, and why."""
    known = context.state.gone_publishers
    for name in dict.fromkeys((*gone, *known)):
        gone_at, fault = gone.get(name, (None, ""))
        if gone_at != known.get(name):
            yield ev.PublisherReported(name, gone_at, fault)


def note_cursors(context: Context, cursors: dict[str, Delivered]) -> Events:
    """Only a delivery is news, since this very entry moves a cursor's position."""
    known = {key: each.seq for key, each in context.state.delivered.items()}
    if news := {key: each for key, each in cursors.items() if each.seq != known.get(key, 0)}:
        yield ev.PublishersReached(news)


@decides(cmd.ResumePublisher)
def resume_publisher(context: Context, command: cmd.ResumePublisher) -> Events:
    if command.publisher not in context.state.gone_publishers:
        raise out_of_turn(Phrase("No publisher called {name} has stopped."), name=command.publisher)
    yield ev.PublisherResumed(command.publisher)
