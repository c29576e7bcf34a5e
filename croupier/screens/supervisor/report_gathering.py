"""Asking several tables at once for their parts of a report."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QObject

from croupier.documents.report import Gathering, Line, Report, Terms, gather
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink


def gather_report(
    owner: QObject,
    links: Sequence[SupervisorLink],
    asked: Mapping[SupervisorLink, Terms],
    most: int | None,
    then: Callable[[Report], object],
) -> None:
    """A link that is not `asked`, or that fails, is named in the report as missing."""
    said: dict[SupervisorLink, list[Line] | str] = {}
    terms = next(iter(asked.values()), Terms(language=language()))

    def note(link: SupervisorLink, part: list[Line] | str) -> None:
        said[link] = part
        if len(said) == len(links):
            parts = [(each.title, said[each]) for each in links]
            missing = {title: why for title, why in parts if isinstance(why, str)}
            answered = [(title, lines) for title, lines in parts if isinstance(lines, list)]
            lines = (line for _, some in answered for line in some)
            then(Report.of(terms, [title for title, _ in answered], lines, missing))

    def go_on(link: SupervisorLink, gathering: Gathering, answer: object) -> None:
        try:
            query = gathering.send(answer)
        except StopIteration as finished:
            note(link, finished.value)
        else:
            link.ask(owner, query, partial(go_on, link, gathering), partial(note, link))

    for link in links:
        if link in asked:
            go_on(link, gather(link.info, asked[link], most), None)
        else:
            note(link, tr("Not signed in."))
