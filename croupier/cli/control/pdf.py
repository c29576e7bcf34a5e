"""Saving a coup's page with no window. Qt is loaded only for this."""

from pathlib import Path

import msgspec

from croupier.cli.control.catalogue import SavePdf
from croupier.cli.control.session import Session
from croupier.errors import CroupierError, RefusedError
from croupier.screens.supervisor.accounts import Who
from croupier.screens.supervisor.coup_record import WholeRecord, gather


def save_pdf(session: Session, request: SavePdf) -> Path:
    """Raises RefusedError if the table will not give the record."""
    record, path = _fetch(session, request), Path(request.file).expanduser()
    try:
        from croupier.screens.supervisor.pdf import start_without_display, write_pdf
    except ImportError as error:
        raise CroupierError(
            f"A PDF needs Qt, which cannot be loaded ({error}): install its system libraries, "
            "or run this on another machine."
        ) from None
    start_without_display()
    write_pdf(record, path)
    return path


def _fetch(session: Session, request: SavePdf) -> WholeRecord:
    info = session.connect().link.welcome.info
    if not request.player and (request.casino or request.currency):
        raise RefusedError("bad_account", "A casino and a currency go with a player's name.")
    currency = request.currency and request.currency.upper()
    player = Who(request.player, request.casino, currency) if request.player else None
    gathering = gather(info, session.name, request.coup, player)
    try:
        question = next(gathering)
        while True:
            reply = session.send(question)
            if not reply.ok:
                raise RefusedError(reply.code, reply.message)
            question = gathering.send(msgspec.json.decode(reply.data, type=question.reply))
    except StopIteration as finished:
        record: WholeRecord = finished.value
        return record
